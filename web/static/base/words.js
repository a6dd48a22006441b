// Translation. The catalogues are keyed by English text, so give `_` a string literal.
// They come in a plain script, since Safari can fail on a module that several import while it awaits.

export const language = document.documentElement.lang;

/** Translates `text`, and fills each %(name)s from `values`. */
export function _(text, values = {}) {
  return (window.translations[text] ?? text).replace(/%\((\w+)\)s/g, (_whole, name) => values[name]);
}
