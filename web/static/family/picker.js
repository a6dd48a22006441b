// Puts lasting players in the set-up form's teams. One who plays alone gives the team their name.

import { $ } from "../common/dom.js";
import { other } from "../play/sides.js";

const form = $("#setup");
const buttons = [...document.querySelectorAll("#picker button")];
const key = (name) => name.normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " ");
const isLasting = (name) => buttons.some(({ value }) => key(value) === key(name));
const fieldsOf = (side) => [form.elements[`${side}.name`], ...form.elements[`${side}.players`]];
const without = (names, name) => names.filter((each) => key(each) !== key(name));

function membersOf(side) {
  const [team, ...players] = fieldsOf(side).map(({ value }) => value);
  return (isLasting(team) ? [team, ...without(players, team)] : players).filter(key);
}

function setMembers(side, names) {
  const [team, ...players] = fieldsOf(side);
  const hasOwnName = key(team.value) && !isLasting(team.value);
  const alone = names.length === 1 && !hasOwnName && isLasting(names[0]);
  if (!hasOwnName) team.value = alone ? names[0] : "";
  players.forEach((field, n) => (field.value = (!alone && names[n]) || ""));
}

function show() {
  for (const button of buttons) {
    const members = membersOf(button.dataset.side);
    const picked = without(members, button.value).length < members.length;
    button.setAttribute("aria-pressed", picked);
    button.disabled = !picked && members.length >= fieldsOf(button.dataset.side).length - 1;
  }
}

for (const button of buttons) {
  button.addEventListener("click", () => {
    const { value: name, dataset: { side } } = button;
    if (button.getAttribute("aria-pressed") === "true") setMembers(side, without(membersOf(side), name));
    else {
      setMembers(side, [...membersOf(side), name]);
      setMembers(other(side), without(membersOf(other(side)), name));
    }
    show();
  });
}
form.addEventListener("input", show);
show();
