// The server's time, as well as this page can know it, and the countdown that follows from it.

import { locale, say } from "./sentences.js";

const $ = (id) => document.getElementById(id);
// A difference between the device's two clocks that is over this many milliseconds is a jump.
const LEAST_JUMP = 2000;
// These are in seconds. Only a timed sitting shows its clock however long is left.
const SHOWN_FOR = 4 * 3600;
const WARNINGS_AT = [60, 300];

/**
 * Counts on from the server's last word, by a timer that setting the device's clock does not move.
 * That timer can stop while the device sleeps, which shows as a jump of the device's clock.
 */
export class ServerClock {
  constructor(now) {
    const received = performance.getEntriesByType("navigation")[0]?.responseStart ?? performance.now();
    this.offset = Date.parse(now) - received;
    this.deviceOffset = Date.now() - performance.now();
    // The milliseconds for which the device may have slept, and those taken for sleep.
    this.doubted = 0;
    this.assumed = 0;
  }

  /** Takes the server's time. A slow reply is behind it, so it never sets this clock back. */
  hear(now) {
    this.offset = Math.max(this.offset, Date.parse(now) - performance.now());
    this.doubted = this.assumed = 0;
  }

  /** Whether the device has slept, or its clock was set, since this was last asked. */
  hasJumped() {
    const deviceOffset = Date.now() - performance.now();
    const jump = deviceOffset - this.deviceOffset;
    this.deviceOffset = deviceOffset;
    if (Math.abs(jump) < LEAST_JUMP) return false;
    this.doubted += jump;
    return true;
  }

  /** With no server to ask, takes a jump forwards for sleep: better too little time than too much. */
  assumeSleep() {
    this.assumed = Math.max(0, this.doubted);
  }

  /** Returns the whole seconds until a time, or Infinity if there is none. */
  secondsUntil(time) {
    if (!time) return Infinity;
    return Math.floor((Date.parse(time) - performance.now() - this.offset - this.assumed) / 1000);
  }
}

const twoDigits = (number) => String(number).padStart(2, "0");
const inMinutes = (count) => count.toLocaleString(locale, { style: "unit", unit: "minute", unitDisplay: "long" });

function digits(seconds, withHours) {
  const minutes = Math.floor(seconds / 60);
  const start = withHours && minutes >= 60 ? `${Math.floor(minutes / 60)}:${twoDigits(minutes % 60)}` : minutes;
  return `${start}:${twoDigits(seconds % 60)}`;
}

/** Shows the seconds that are left. A timed sitting also warns, once at each of `WARNINGS_AT`. */
export function showTimeLeft(left, isTimed) {
  const isShown = isTimed || (left > 0 && left < SHOWN_FOR);
  $("clock").textContent = isShown ? say("timeLeft", { time: digits(Math.max(0, left), isTimed) }) : "";
  const limit = isTimed ? WARNINGS_AT.find((seconds) => left < seconds) : undefined;
  $("clock").classList.toggle("ending", Boolean(limit));
  const warning = limit ? say("minutesLeft", { time: inMinutes(limit / 60) }) : "";
  // A screen reader would say it again if it were set again.
  if ($("time-warning").textContent !== warning) $("time-warning").textContent = warning;
}

/** Shortens the time that a new sitting offers, once the close is nearer than its full length. */
export function showTimeOffered(untilClose, full) {
  if (untilClose >= full) return;
  $("offered").textContent = untilClose < 60 ? say("underAMinute") : inMinutes(Math.floor(untilClose / 60));
  $("cut-short").hidden = false;
}
