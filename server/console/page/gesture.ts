// Tells a drag from a click and from a scroll. A mouse drags once it has moved a little. A finger
// drags only if it sets off sideways or has a second finger beside it: otherwise it is scrolling,
// and the rest of that touch does nothing. Every control that moves a camera goes through here.

const MOUSE_SLOP_PIXELS = 3;
const FINGER_SLOP_PIXELS = 10;

export interface Gesture {
  /** The first pointer has gone down. Nothing should change yet if it is a finger. */
  press?(event: PointerEvent): void;
  /** A pointer has been dragged on from `before`. */
  drag(now: PointerEvent, before: PointerEvent): void;
  /** Two fingers are `factor` times as far apart as they were. */
  pinch?(factor: number): void;
  /** The pointer came up where it went down. */
  tap?(event: PointerEvent): void;
  /** The last pointer has come up, or the browser has taken it. */
  end?(): void;
  /** For a surface that is itself what a finger would scroll. */
  anyDirection?: boolean;
}

function gap(a: PointerEvent, b: PointerEvent): number {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}

export function listenToGestures(element: HTMLElement, gesture: Gesture): void {
  const pointers = new Map<number, PointerEvent>();
  let state: 'undecided' | 'dragging' | 'scrolling' = 'undecided';

  const decide = (now: PointerEvent, start: PointerEvent): typeof state => {
    if (now.pointerType === 'mouse') return gap(now, start) > MOUSE_SLOP_PIXELS ? 'dragging' : 'undecided';
    if (gap(now, start) <= FINGER_SLOP_PIXELS) return 'undecided';
    const sideways = Math.abs(now.clientX - start.clientX) > 2 * Math.abs(now.clientY - start.clientY);
    return sideways || pointers.size > 1 || gesture.anyDirection ? 'dragging' : 'scrolling';
  };

  element.style.touchAction = gesture.anyDirection ? 'none' : 'pan-y';
  // Once it is a drag or a pinch, the browser must not make a scroll of it.
  const keep = (event: TouchEvent): void => {
    if (event.cancelable && (state === 'dragging' || event.targetTouches.length > 1)) event.preventDefault();
  };
  element.addEventListener('touchmove', keep, { passive: false });

  element.onpointerdown = (event) => {
    if (event.button) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    if (pointers.size > 1) return;
    state = 'undecided';
    gesture.press?.(event);
  };
  element.onpointermove = (now) => {
    const before = pointers.get(now.pointerId);
    if (!before) return;
    if (state === 'undecided') state = decide(now, before);
    if (state !== 'dragging') return;
    pointers.set(now.pointerId, now);
    const other = [...pointers.values()].find((pointer) => pointer !== now);
    if (other) gesture.pinch?.((gap(now, other) + 1) / (gap(before, other) + 1));
    else gesture.drag(now, before);
  };
  element.onpointerup = element.onpointercancel = (event) => {
    if (!pointers.delete(event.pointerId) || pointers.size) return;
    if (state === 'undecided' && event.type === 'pointerup') gesture.tap?.(event);
    state = 'undecided';
    gesture.end?.();
  };
}
