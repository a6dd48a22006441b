// Playing Card Striker by taps. A choice lies face down until both are made, and every card of the deck
// is always offered, so that the screen gives away neither a hand nor a shot.

import { el, fill, icon } from "../../common/dom.js";
import { _ } from "../../common/words.js";
import { button, keepingFocus, toggle } from "../../play/buttons.js";
import { SIDES, other } from "../../play/sides.js";
import { picture, shape, shirt } from "../../play/shapes.js";
import { BONUSES, CARDS, ZONES, cardBack, cardFace, keeper, superShotCard, timeChip, zoneMark } from "./cards.js";

export function pad(state, layout, { tap, seen }) {
  const shooting = ["shot", "long_shot"].includes(state.awaiting);
  if (seen) {
    // The camera reads everything that has a place on the board.
    if (state.awaiting === "bonus" && !layout.bonus_mm) return bonuses(state, tap);
    return shooting && holdsSuperShot(state) && !layout.super_shot_slot_mm ? shot(state, tap) : null;
  }
  if (shooting) return shot(state, tap);
  if (state.awaiting === "bonus") return bonuses(state, tap);
  const clockIsDue = !state.added_time && state.time_chip < state.turn;
  const moveClock = () => tap({ do: "time", to: state.turn });
  return [
    clockIsDue && button([picture(timeChip()), _("Time chip to %(n)s", { n: state.turn })], moveClock, "primary"),
    state.awaiting === "cards"
      ? cards(state, layout, tap)
      : el("p", { class: "tip" }, icon("tap"), _("Tap the square where the ball goes.")),
  ];
}

const holdsSuperShot = (state) => state.super_shot === state.attacker && state.period !== "shootout";

/** One side's secret choice among `options`, each [value, picture, name]. Tapping its back takes it up again. */
function secret(side, heading, options, onChange) {
  const keys = el("div", { class: "keys" });
  const choose = (value) => {
    const faceDown = () => button([picture(cardBack()), _("Face down")], () => choose(null));
    const faceUp = ([each, face, name]) => button([picture(face()), name], () => choose(each));
    keepingFocus(keys, () => fill(keys, value ? faceDown() : options.map(faceUp)));
    onChange(value);
  };
  choose(null);
  return sideBox(side, heading, keys);
}

const sideBox = (side, heading, ...children) =>
  el("fieldset", { class: `side-box ${side}` }, el("legend", {}, picture(shirt(side)), heading), children);

/** Two words in every language, so that it can break over two lines of a narrow key. */
const shortName = (card) => (card.startsWith("super_") ? `${_("Super")} ${CARDS[card.replace("super_", "")]}` : CARDS[card]);

function cards(state, layout, tap) {
  const deck = Object.keys(CARDS).filter((card) => layout.deck[card]);
  const options = deck.map((card) => [card, () => cardFace(card), shortName(card)]);
  const play = { do: "cards", late: false };
  const choice = (side) =>
    secret(side, side === state.attacker ? _("Attack card") : _("Defence card"), options, (card) => {
      play[side] = card;
      if (play.home && play.away) tap(play);
    });
  return [SIDES.map(choice), toggle([icon("clock"), _("The defence was late")], (on) => (play.late = on), "slight")];
}

function bonuses(state, tap) {
  const faces = { super_shot: superShotCard(), drop_keeper: [keeper(), shape("cross", [0.5, 0.5], 0.6, "#ff5252", 45)], restore_keepers: keeper() };
  return Object.entries(BONUSES)
    .filter(([pick]) => pick !== "super_shot" || !state.super_shot)
    .map(([pick, name]) => button([picture(faces[pick]), name], () => tap({ do: "bonus", pick })));
}

function shot(state, tap) {
  const long = state.awaiting === "long_shot";
  const zones = Object.keys(ZONES).filter((zone) => !long || zone !== "centre");
  const play = { do: "shoot", keepers: [], super: false };
  const turnOver = button(_("Turn the card over"), () => tap(play), "primary");
  const aim = secret(state.attacker, _("Shot card"), zones.map((zone) => [zone, () => zoneMark(zone), ZONES[zone]]), (zone) => {
    play.aim = zone;
    turnOver.disabled = !zone;
  });

  const keys = el("div", { class: "keys" });
  const place = (zone) => {
    const others = play.keepers.filter((each) => each !== zone);
    const wanted = zone && others.length === play.keepers.length ? [...others, zone] : others;
    play.keepers = wanted.slice(Math.max(0, wanted.length - state.keepers_allowed)); // The first placed gives way.
    zones.forEach((each, n) => {
      const kept = play.keepers.includes(each);
      fill(keys.children[n], picture(kept ? keeper() : zoneMark(each)), ZONES[each]).setAttribute("aria-pressed", kept);
    });
  };
  fill(keys, zones.map((zone) => button([], () => place(zone))));
  place(null);

  return [
    aim,
    holdsSuperShot(state) && toggle([picture(superShotCard()), _("Super Shot")], (on) => (play.super = on)),
    sideBox(other(state.attacker), _("Keepers: %(n)s", { n: state.keepers_allowed }), keys),
    el("div", { class: "row" }, turnOver, long && button(_("Play on"), () => tap({ do: "play_on" }))),
  ];
}
