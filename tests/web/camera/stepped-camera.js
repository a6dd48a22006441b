// A camera that shows one frame of a film at a time, stamped with the film's own time, so that no load drops any.

const canvas = Object.assign(document.createElement("canvas"), { width: 960, height: 544 });
const context = canvas.getContext("2d");
const FILM_BEGAN_MS = -60_000;
let track, filmMs, onShown;
window.encoded = 0;

if (navigator.mediaDevices) {
  navigator.mediaDevices.getUserMedia = async () => {
    const stream = canvas.captureStream(0);
    [track] = stream.getVideoTracks();
    const blank = setInterval(() => (window.isFilming ? clearInterval(blank) : paint()), 100);
    return stream;
  };
}

function paint(picture) {
  if (picture) context.drawImage(picture, 0, 0);
  else context.drawImage(canvas, 0, 0);
  track.requestFrame();
}

const request = HTMLVideoElement.prototype.requestVideoFrameCallback;
HTMLVideoElement.prototype.requestVideoFrameCallback = function (take) {
  window.isFilming = true;
  const next = (now) => {
    if (!onShown) return request.call(this, next);
    take(now, { captureTime: FILM_BEGAN_MS + filmMs });
    onShown();
    onShown = null;
  };
  request.call(this, next);
};

for (const [owner, name] of [[window.VideoEncoder?.prototype, "encode"], [HTMLCanvasElement.prototype, "toDataURL"]]) {
  const encode = owner?.[name];
  if (encode) owner[name] = function (...given) {
    window.encoded++;
    return encode.apply(this, given);
  };
}

/** Resolves to how many frames the page has encoded so far. */
window.show = async (jpegBase64, ms) => {
  const picture = await createImageBitmap(new Blob([Uint8Array.fromBase64(jpegBase64)]));
  filmMs = ms;
  await new Promise((resolve) => {
    onShown = resolve;
    paint(picture);
  });
  return window.encoded;
};
