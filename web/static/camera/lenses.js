// Opening the phone's camera.

const CHOSEN = "touchline-lens";
const PICTURE = { width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 30 } };

export const lenses = async () => (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");

export const chooseLens = (deviceId) => localStorage.setItem(CHOSEN, deviceId);

async function open(which) {
  return (await navigator.mediaDevices.getUserMedia({ video: { ...PICTURE, ...which } })).getVideoTracks()[0];
}

/** The video track of the lens that was chosen, else of the plain back camera. Rejects as getUserMedia does. */
export async function openLens() {
  const chosen = localStorage.getItem(CHOSEN);
  const remembered = chosen && (await open({ deviceId: { exact: chosen } }).catch(() => null));
  if (remembered) return remembered;
  const track = await open({ facingMode: "environment" });
  // An iPhone offers its "Back Triple Camera" first, which changes lens by itself. In any language the
  // plain "Back Camera" has the shortest name.
  const [plainest] = (await lenses())
    .filter((lens) => lens.getCapabilities?.().facingMode?.includes("environment"))
    .sort((a, b) => a.label.length - b.label.length);
  if (!(plainest?.label.length < track.label.length)) return track;
  track.stop();
  return open({ deviceId: { exact: plainest.deviceId } });
}
