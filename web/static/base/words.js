// Translation. The catalogues are keyed by English text, so give `_` a string literal.

export const language = document.documentElement.lang;
const { default: strings } = await import(`/strings/${language}.js`);

/** Translates `text`, and fills each %(name)s from `values`. */
export function _(text, values = {}) {
  return (strings[text] ?? text).replace(/%\((\w+)\)s/g, (_whole, name) => values[name]);
}
