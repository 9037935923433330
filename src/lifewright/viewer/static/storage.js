// What outlasts a reload. A browser that blocks cookies refuses storage too, and then nothing does.

function shelf(open) {
  const fallback = new Map();
  return {
    get(key) {
      try {
        return open().getItem(key);
      } catch {
        return fallback.get(key);
      }
    },
    /** A value of null removes the key. */
    set(key, value) {
      try {
        if (value === null) open().removeItem(key);
        else open().setItem(key, value);
      } catch {
        fallback.set(key, value);
      }
    },
  };
}

export const ofTab = shelf(() => sessionStorage);
export const ofBrowser = shelf(() => localStorage);
