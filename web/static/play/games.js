// Each game's view is the module games/<game>/view.js. It exports:
//   Pitch                           its subclass of BasePitch
//   ballKind                        the kind of piece that is the ball
//   vocabulary                      { calls, periods, announcedAs }: the game's own words, by name
//   illustration(state, code)       the picture for an instruction
//   progress(state)                 a few words for under the clock, or null
//   belongings(state, side)         what to show under a team's name
//   pad(live, layout, controls)     buttons for the play that is awaited; `controls` has tap, roll, redraw and seen
//   pitchTaps(state, layout)        { action(pick), allowed } if the pitch takes a tap now, or null
//   corrections(state)              the names of the game's own switches in a correction, by key
//   describe(action, state)         an action in a few pictures and words, or null
//   answerPicture(code, values)     a picture for an answer to the referee's question, or null; may be left out
//   narrate(action, state)          a sentence for a play of the computer's, or null; only if the computer plays the game
//   lesson(code, state)             the guide's few pictures for a rule
//   placing(code)                   its picture for a piece to set out
//   emblem(name)                    the picture for a way to learn or practise
//   highestSettings(layout)         the most that each number among the rule settings can be on this board

import { useVocabulary } from "./calls.js";

export async function viewOf(game) {
  const view = await import(`../games/${game}/view.js`);
  useVocabulary(view.vocabulary);
  return view;
}
