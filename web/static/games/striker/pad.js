// Playing Card Striker by taps. A choice lies face down until both are made. Every card of the deck is offered,
// as remembering the discards is the game's skill; only Coach mode marks those that are used up.

import { el, icon } from "../../common/dom.js";
import { _ } from "../../common/words.js";
import { button, oncePerTap, toggle } from "../../play/buttons.js";
import { SIDES, other } from "../../play/sides.js";
import { picture, shape, shirt } from "../../play/shapes.js";
import { BONUSES, CARDS, ZONES, cardBack, cardFace, keeper, superShotCard, timeChip, zoneMark } from "./cards.js";

/** What has been laid on this screen and not yet played. It outlasts a move of the time chip, and a refusal. */
let laid = {};
let laidFor;

export function pad(live, layout, controls) {
  const { state } = live;
  const play = JSON.stringify([live.match, { ...state, time_chip: null }]);
  if (play !== laidFor) [laid, laidFor] = [{}, play];
  const shooting = ["shot", "long_shot"].includes(state.awaiting);
  if (controls.seen) {
    // The camera reads everything that has a place on the board.
    if (state.awaiting === "bonus" && !layout.bonus_mm) return bonuses(state, controls);
    const playsSuperShot = shooting && holdsSuperShot(state) && state.attacker !== state.computer?.side;
    if (!playsSuperShot || layout.super_shot_slot_mm) return null;
  }
  if (shooting) return state.computer ? halfOfShot(live, controls) : shot(live, controls);
  if (state.awaiting === "bonus") return bonuses(state, controls);
  if (state.awaiting === "cards") return (state.computer ? oneCard : cards)(live, layout, controls);
  return [timeButton(state, controls), el("p", { class: "tip" }, icon("tap"), _("Tap the square where the ball goes."))];
}

const holdsSuperShot = (state) => state.super_shot === state.attacker && state.period !== "shootout";

function timeButton(state, { tap }) {
  const due = !state.added_time && state.time_chip < state.turn;
  return due && button([picture(timeChip()), _("Time chip to %(n)s", { n: state.turn })], () => tap({ do: "time", to: state.turn }), "primary");
}

/** A switch for one field of what is laid. */
const laidSwitch = (field, content, { redraw }, style) =>
  toggle(field, content, Boolean(laid[field]), (on) => {
    laid[field] = on;
    redraw();
  }, style);

/** Keys for the secret choice of `field`, each option { value, face, name, usedUp }. Tapping its back takes it up again. */
function secretKeys(field, options, onChange) {
  const key = (content, value, disabled = false) => {
    const onclick = oncePerTap(field, () => {
      laid[field] = value;
      onChange();
    });
    return el("button", { type: "button", class: "button", "data-name": field, disabled, onclick }, content);
  };
  if (laid[field]) return key([picture(cardBack()), _("Face down")], undefined);
  return options.map(({ value, face, name, usedUp }) => key([picture(face), name], value, usedUp));
}

function sideBox({ players }, side, heading, keys) {
  const legend = el("legend", {}, picture(shirt(side)), [heading, players[side]].filter(Boolean).join(" · "));
  return el("fieldset", { class: `side-box ${side}` }, legend, el("div", { class: "keys" }, keys));
}

/** Two words in every language, so that it can break over two lines of a narrow key. */
const shortName = (card) => (card.startsWith("super_") ? `${_("Super")} ${CARDS[card.replace("super_", "")]}` : CARDS[card]);

function cards(live, layout, controls) {
  const { state, coaching } = live;
  const deck = Object.keys(CARDS).filter((card) => layout.deck[card]);
  const showIfBothLaid = async () => {
    controls.redraw();
    const shown = laid;
    if (!shown.home || !shown.away) return;
    const ruling = await controls.tap({ do: "cards", ...shown });
    const refusal = ruling?.calls.find(({ call }) => call === "refused");
    for (const field of SIDES.includes(refusal?.side) ? [refusal.side] : Object.keys(shown)) delete shown[field];
    if (laid === shown) controls.redraw();
  };
  const hand = (side) => {
    const option = (card) => ({ value: card, face: cardFace(card), name: shortName(card), usedUp: coaching.used_up?.[side].includes(card) });
    return sideBox(live, side, side === state.attacker ? _("Attack card") : _("Defence card"), secretKeys(side, deck.map(option), showIfBothLaid));
  };
  const late = laidSwitch("late", [icon("clock"), _("The defence was late")], controls, "slight");
  return [el("div", { class: "row unbroken" }, timeButton(state, controls), late), SIDES.map(hand)];
}

/** Against the computer there is nobody to hide a choice from, so one tap lays it. */
function oneCard(live, layout, controls) {
  const { state } = live;
  const side = other(state.computer.side);
  const key = (card) => {
    const node = button([picture(cardFace(card)), shortName(card)], () => controls.tap({ do: "lay", card }));
    return Object.assign(node, { disabled: state.computer.player_used_up.includes(card) });
  };
  const deck = Object.keys(CARDS).filter((card) => layout.deck[card]);
  return [timeButton(state, controls), sideBox(live, side, side === state.attacker ? _("Attack card") : _("Defence card"), deck.map(key))];
}

function halfOfShot(live, controls) {
  const { state } = live;
  const allowed = state.computer.keepers_to_place;
  if (allowed) {
    const keepers = keepersBox(live, allowed, controls);
    const ready = button([icon("check"), _("Ready!")], () => controls.tap({ do: "lay", keepers: laid.keepers }), "primary");
    return [keepers, Object.assign(ready, { disabled: laid.keepers.length < allowed })];
  }
  const aimAt = (aim) => button([picture(zoneMark(aim)), ZONES[aim]], () => controls.tap({ do: "lay", aim, super: Boolean(laid.super) }));
  return [sideBox(live, state.attacker, _("Shot card"), [zonesOf(state).map(aimAt), superSwitch(state, controls)]), playOn(state, controls)];
}

function bonuses(state, { tap }) {
  const faces = { super_shot: superShotCard(), drop_keeper: [keeper(), shape("cross", [0.5, 0.5], 0.6, "#ff5252", 45)], restore_keepers: keeper() };
  return Object.entries(BONUSES)
    .filter(([pick]) => pick !== "super_shot" || !state.super_shot)
    .map(([pick, name]) => button([picture(faces[pick]), name], () => tap({ do: "bonus", pick })));
}

const zonesOf = (state) => Object.keys(ZONES).filter((zone) => state.awaiting !== "long_shot" || zone !== "centre");

const superSwitch = (state, controls) => holdsSuperShot(state) && laidSwitch("super", [picture(superShotCard()), _("Super Shot")], controls, "wide");

const playOn = (state, { tap }) => state.awaiting === "long_shot" && button(_("Play on"), () => tap({ do: "play_on" }));

function keepersBox(live, allowed, { redraw }) {
  const placed = laid.keepers ?? [];
  laid.keepers = placed.slice(Math.max(0, placed.length - allowed)); // The first placed gives way.
  const key = (zone) => {
    const kept = laid.keepers.includes(zone);
    return toggle(`keeper-${zone}`, [picture(kept ? keeper() : zoneMark(zone)), ZONES[zone]], kept, (on) => {
      laid.keepers = on ? [...laid.keepers, zone] : laid.keepers.filter((each) => each !== zone);
      redraw();
    });
  };
  return sideBox(live, other(live.state.attacker), _("Keepers: %(n)s", { n: allowed }), zonesOf(live.state).map(key));
}

function shot(live, controls) {
  const { state } = live;
  const aims = zonesOf(state).map((zone) => ({ value: zone, face: zoneMark(zone), name: ZONES[zone] }));
  const turnOver = button(_("Turn the card over"), () => controls.tap({ do: "shoot", ...laid }), "primary");
  turnOver.disabled = !laid.aim;
  return [
    sideBox(live, state.attacker, _("Shot card"), [secretKeys("aim", aims, controls.redraw), superSwitch(state, controls)]),
    keepersBox(live, laid.super ? state.keepers_against_super : state.keepers_allowed, controls),
    el("div", { class: "row unbroken" }, turnOver, playOn(state, controls)),
  ];
}
