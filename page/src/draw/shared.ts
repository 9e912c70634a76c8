/** One user's hold on a shared value. */
export interface Lease<T> {
  readonly key: string;
  readonly value: T;
  release(): void;
}

/** Values that are made for their first user and freed after their last. */
export class Shared<T> {
  private readonly held = new Map<string, { value: T; users: number }>();

  constructor(private readonly free: (value: T) => void) {}

  lease(key: string, make: () => T): Lease<T> {
    const entry = this.held.get(key) ?? { value: make(), users: 0 };
    this.held.set(key, entry);
    entry.users++;
    const release = (): void => {
      if (--entry.users > 0) return;
      this.held.delete(key);
      this.free(entry.value);
    };
    return { key, value: entry.value, release };
  }

  *values(): Iterable<T> {
    for (const { value } of this.held.values()) yield value;
  }
}
