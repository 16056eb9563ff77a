/** A little past the limit on a file, which is all that the server needs in order to refuse one. */
export const MOST_BYTES_READ = 17 << 20;
