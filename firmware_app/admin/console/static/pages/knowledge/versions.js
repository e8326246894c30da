// What happens when two people edit one piece of knowledge: the second is told, and keeps their typing.

/**
 * `first` is what names the thing and its version, with `said`, its words when the edit began.
 * `findAgain` gives the same as it is now, or nothing if it has gone.
 */
export function keepingTyping(first, findAgain) {
  let { said, ...key } = first;
  return async (save) => {
    try {
      return await save(key);
    } catch (error) {
      if (!key.version || ![404, 409].includes(error.status)) throw error;
      const { said: theirs, ...present } = (await findAgain()) ?? {};
      if (present.version === key.version) throw error;
      const change = theirs === said ? "edited this document." : `changed this to “${theirs}”`;
      const news = present.version ? change : "removed or reworded this.";
      [said, key] = [theirs, present];
      throw new Error(
        `Meanwhile someone else ${news} Nothing was saved, and your typing is kept. Save again to use yours.`,
      );
    }
  };
}
