// The horn and the speech. Neither needs the internet or a system voice.
const HORN_HZ = [233, 294, 349];
// "Ten seconds" said later than this would mislead.
const MAX_WAIT_S = 6;
const GAP_S = 0.15;

const slug = (words) => words.toLowerCase().match(/[a-z0-9]+/g)?.join("-") ?? "";

export class Sound {
  #audio = new AudioContext();
  // Several tables' horns at once would clip.
  #out = this.#audio.createDynamicsCompressor();
  #clips = new Map();
  #queue = Promise.resolve();
  #freeS = 0;

  constructor(button) {
    this.#out.connect(this.#audio.destination);
    this.#audio.onstatechange = () => (button.hidden = this.#on);
    button.hidden = this.#on;
    for (const gesture of ["click", "keydown"]) addEventListener(gesture, () => this.#audio.resume());
  }

  // What a suspended context is given, it plays at the first tap, long after the event.
  get #on() {
    return this.#audio.state === "running";
  }

  horn(seconds) {
    if (!this.#on) return;
    const startS = this.#audio.currentTime;
    const endS = startS + seconds;
    const volume = this.#audio.createGain();
    volume.gain.setValueAtTime(0, startS);
    volume.gain.linearRampToValueAtTime(0.25, startS + 0.03);
    volume.gain.setValueAtTime(0.25, endS - 0.1);
    volume.gain.linearRampToValueAtTime(0, endS);
    volume.connect(this.#out);
    for (const frequency of HORN_HZ) {
      const reed = new OscillatorNode(this.#audio, { type: "sawtooth", frequency });
      reed.connect(volume);
      reed.start(startS);
      reed.stop(endS);
    }
    this.#freeS = Math.max(this.#freeS, endS);
  }

  // The clip for these words, or null. A failed fetch is tried again the next time.
  load(words) {
    const name = slug(words);
    if (!this.#clips.has(name)) {
      const clip = fetch(new URL(`say-${name}.mp3`, import.meta.url), { signal: AbortSignal.timeout(5000) })
        .then(async (reply) => this.#audio.decodeAudioData(await reply.arrayBuffer()))
        .catch(() => {
          this.#clips.delete(name);
          return null;
        });
      this.#clips.set(name, clip);
    }
    return this.#clips.get(name);
  }

  say(words) {
    if (!this.#on) return;
    const clip = this.load(words);
    const latestS = this.#audio.currentTime + MAX_WAIT_S;
    this.#queue = this.#queue.then(async () => {
      const buffer = await clip;
      const startS = Math.max(this.#audio.currentTime, this.#freeS);
      if (!buffer || startS > latestS) return;
      const voice = new AudioBufferSourceNode(this.#audio, { buffer });
      voice.connect(this.#out);
      voice.start(startS);
      this.#freeS = startS + buffer.duration + GAP_S;
    });
  }
}
