// As much of pngjs as the kits need.
declare module "pngjs" {
  export class PNG {
    static sync: { write(image: PNG, options?: { filterType: number; deflateStrategy: number }): Buffer };
    width: number;
    data: Buffer;
    constructor(size: { width: number; height: number });
  }
}
