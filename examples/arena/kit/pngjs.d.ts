// As much of pngjs as the icons need.
declare module "pngjs" {
  export class PNG {
    static sync: { write(image: PNG): Buffer };
    width: number;
    data: Buffer;
    constructor(size: { width: number; height: number });
  }
}
