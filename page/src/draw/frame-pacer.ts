/** Two keep a fast GPU busy, since a fence is seen to pass only in a later task. */
const MAX_UNFINISHED_FRAMES = 2;

/** Counts the frames that the GPU has yet to finish. Queueing more would block this thread, and the steps with it. */
export class FramePacer {
  private readonly unfinished: WebGLSync[] = [];

  constructor(private readonly gl: WebGL2RenderingContext) {}

  isBehind(): boolean {
    const { gl, unfinished } = this;
    // A fence from a lost context has no status, and counts as passed.
    while (unfinished[0] && gl.getSyncParameter(unfinished[0], gl.SYNC_STATUS) !== gl.UNSIGNALED) {
      gl.deleteSync(unfinished.shift() ?? null);
    }
    return unfinished.length >= MAX_UNFINISHED_FRAMES;
  }

  noteFrame(): void {
    const fence = this.gl.fenceSync(this.gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (fence) this.unfinished.push(fence);
  }
}
