// The whistle, the crowd and the spoken calls of this screen. Browsers keep silent until its first tap.

import { language } from "../common/words.js";

const PEA_HZ = 38;
const WHISTLE_HZ = 2700;
/** Blasts of the whistle, in seconds. */
const BLASTS = {
  kick_off: [0.6],
  out: [0.2],
  no_goal: [0.2],
  foul: [0.15, 0.45],
  half_time: [0.35, 0.8],
  shootout: [0.35, 0.8],
  full_time: [0.3, 0.3, 1.1],
};
/** Notes, in hertz. */
const TUNES = {
  goal: [523, 659, 784, 1047, 784, 1047],
  success: [784, 1047],
  save: [392, 523, 392],
  miss: [330, 262],
  turnover: [523, 392],
  refused: [196, 196],
  question: [523, 587, 880],
  added_time: [880, 880, 880],
  last_minute: [880, 880, 880],
  last_turn: [880, 880, 880],
};
const NOTE_S = 0.13;

const WAKING_MS = 1500;
let audio, waking;

/** Whether a tap has let this page make sounds. An iPad takes that away again when its screen locks. */
export const isAwake = () => Boolean(audio) && audio.state !== "interrupted";

document.addEventListener("click", () => {
  if (!audio) {
    // An iPad's Silent Mode mutes any other kind of session, and its voice stays dumb until used within a tap.
    if (navigator.audioSession) navigator.audioSession.type = "playback";
    window.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
    audio = new AudioContext();
  }
  if (audio.state !== "running") waking = Promise.race([audio.resume(), new Promise((resolve) => setTimeout(resolve, WAKING_MS))]);
}, true);

function sound(source, start, seconds, loudness, swell_s = 0.015) {
  const gain = new GainNode(audio, { gain: 0 });
  gain.gain.setValueAtTime(0, start);
  gain.gain.linearRampToValueAtTime(loudness, start + swell_s);
  gain.gain.setTargetAtTime(0, start + seconds - 4 * swell_s, swell_s);
  source.connect(gain).connect(audio.destination);
  source.start(start);
  source.stop(start + seconds);
}

function blast(start, seconds) {
  const whistle = new OscillatorNode(audio, { frequency: WHISTLE_HZ });
  const pea = new OscillatorNode(audio, { frequency: PEA_HZ });
  pea.connect(new GainNode(audio, { gain: 140 })).connect(whistle.frequency);
  pea.start(start);
  pea.stop(start + seconds);
  sound(whistle, start, seconds, 0.25);
}

function roar(start, seconds = 2.5) {
  const buffer = new AudioBuffer({ length: 8000 * seconds, sampleRate: 8000 });
  let level = 0;
  buffer.copyToChannel(Float32Array.from({ length: buffer.length }, () => (level = 0.7 * level + Math.random() - 0.5)), 0);
  sound(new AudioBufferSourceNode(audio, { buffer }), start, seconds, 0.2, 0.4);
}

/** Plays, one after the other, the sounds of these calls and cues. */
export async function playSounds(names) {
  await waking; // The tap that kicks off may be the very one that starts the sound.
  if (audio?.state !== "running") return;
  let start = audio.currentTime;
  for (const name of names) {
    if (name === "goal") roar(start);
    for (const seconds of BLASTS[name] ?? []) {
      blast(start, seconds);
      start += seconds + 0.1;
    }
    for (const frequency of TUNES[name] ?? []) {
      sound(new OscillatorNode(audio, { type: "triangle", frequency }), start, NOTE_S, 0.3);
      start += NOTE_S;
    }
  }
}

/** Only a voice on the device itself: an online one would send the players' names away. */
export const voice = () =>
  window.speechSynthesis?.getVoices().find((each) => each.localService && each.lang.startsWith(language));

/** Cuts short what is being said, unless `afterwards`. */
export function speak(text, afterwards = false) {
  if (!voice()) return;
  if (!afterwards) speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice: voice(), lang: language }));
}

voice(); // Some browsers only begin to list their voices when first asked.
