/** Unlike `crypto.randomUUID`, this also works on an insecure origin. */
export const createId = (): string => crypto.getRandomValues(new BigUint64Array(2)).join("");
