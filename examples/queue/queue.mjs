const FIRST_CAPACITY = 4;
const CORRECTED = process.env.CORRECTED === "1";

/** A queue in a ring of slots, which doubles when it is full. */
export class Queue {
  /** @type {number[]} */
  #slots = new Array(FIRST_CAPACITY);
  #head = 0;
  #size = 0;

  get size() {
    return this.#size;
  }

  /** @param {number} item */
  push(item) {
    if (this.#size === this.#slots.length) this.#grow();
    this.#slots[(this.#head + this.#size) % this.#slots.length] = item;
    this.#size++;
  }

  /** @returns {number | undefined} */
  peek() {
    return this.#size === 0 ? undefined : this.#slots[this.#head];
  }

  /** @returns {number | undefined} */
  shift() {
    const item = this.peek();
    if (item !== undefined) {
      this.#head = (this.#head + 1) % this.#slots.length;
      this.#size--;
    }
    return item;
  }

  #grow() {
    // The planted fault: slot 0 holds the oldest item only while the ring has not wrapped.
    const oldest = CORRECTED ? this.#head : 0;
    this.#slots = [...this.#slots.slice(oldest), ...this.#slots.slice(0, oldest)];
    this.#slots.length *= 2;
    this.#head = 0;
  }
}
