/** JSON values in Web Storage, under a common prefix. */
export class Store {
  constructor(private readonly prefix: string, private readonly storage: Storage = localStorage) {}

  part(name: string): Store {
    return new Store(`${this.prefix}${name}\n`, this.storage);
  }

  /** The same prefix in sessionStorage, which belongs to this tab and survives a reload. */
  forThisTab(): Store {
    return new Store(this.prefix, sessionStorage);
  }

  get<Value>(key: string): Value | undefined {
    return JSON.parse(this.storage.getItem(this.prefix + key) ?? "null") ?? undefined;
  }

  set(key: string, value: unknown): void {
    if (value === undefined) this.storage.removeItem(this.prefix + key);
    else this.storage.setItem(this.prefix + key, JSON.stringify(value));
  }

  keys(): string[] {
    return Object.keys(this.storage)
      .filter((key) => key.startsWith(this.prefix))
      .map((key) => key.slice(this.prefix.length));
  }
}
