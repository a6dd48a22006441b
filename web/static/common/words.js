// Translation. The catalogues are keyed by English text, so give `_` a string literal.
// They come in a plain script, since Safari can fail on a module that several import while it awaits.

export const language = document.documentElement.lang;

/** Translates `text`, and fills each %(name)s from `values`. */
export function _(text, values = {}) {
  return (window.translations[text] ?? text).replace(/%\((\w+)\)s/g, (_whole, name) => values[name]);
}

/** A text's width in letters, of which a Japanese character takes two. */
export const widthOf = (text) => text.replace(/[^\u0000-\u2fff]/gu, "..").length;
