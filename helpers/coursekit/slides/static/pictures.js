// An explorable on a slide: it leaves the clicker's keys to the deck, is out of Tab's reach while
// hidden, and shows on the projector what is done to it in the speaker view, and the other way round.
const TURNS = { PageDown: () => Reveal.next(), PageUp: () => Reveal.prev() };
const MIRRORED = ["input", "change", "click", "keydown", "pointerdown", "pointermove", "pointerup"];
const pictureFrames = () => [...document.querySelectorAll(".explorable iframe")];

function watchPictures() {
  pictureFrames().forEach((frame, number) => {
    const listen = () => {
      shareKeys(frame);
      for (const type of MIRRORED) frame.contentWindow.addEventListener(type, (event) => report(event, number), true);
    };
    frame.addEventListener("load", listen);
    if (frame.contentDocument?.readyState === "complete") listen();
  });
  for (const type of ["slidechanged", "fragmentshown", "fragmenthidden"]) Reveal.on(type, hideFromTab);
  hideFromTab();
  addEventListener("message", replay);
}

function hideFromTab() {
  for (const holder of document.querySelectorAll(".explorable")) {
    holder.inert = !holder.closest("section.present") || Boolean(holder.closest(".fragment:not(.visible)"));
  }
}

function shareKeys(frame) {
  const inside = frame.contentWindow;
  let byKeyboard = false;
  const handBack = () => { frame.blur(); window.focus(); };
  inside.addEventListener("keydown", (event) => {
    byKeyboard = true;
    if (!event.isTrusted || !TURNS[event.key]) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    handBack();
    TURNS[event.key]();
  }, true);
  inside.addEventListener("pointerdown", () => (byKeyboard = false), true);
  // A text box needs the keys, and a menu needs them until something is chosen.
  const finished = { click: ":not([type=text], select, option, label)", change: "select, [type=range]" };
  for (const [type, selector] of Object.entries(finished)) {
    inside.addEventListener(type, (event) => {
      if (event.isTrusted && !byKeyboard && event.target.matches(selector)) setTimeout(handBack);
    }, true);
  }
}

// The speaker view's first frame holds the present slide.
const twin = () => (/receiver/.test(location.search) ? parent.opener : speakerView?.frames[0]);

function report(event, picture) {
  const { type, target, clientX, clientY, key, buttons } = event;
  if (!event.isTrusted || TURNS[key] || (type === "pointermove" && !buttons)) return;
  const path = [];
  for (let node = target; node.parentElement; node = node.parentElement) {
    path.unshift([...node.parentElement.children].indexOf(node));
  }
  const details = { clientX, clientY, key, buttons, pointerId: 1, bubbles: true };
  twin()?.postMessage({ picture, path, type, value: target.value, details }, "*");
}

function replay({ source, data }) {
  if (source !== twin() || !data?.path) return;
  const page = pictureFrames()[data.picture].contentDocument;
  const target = data.path.reduce((node, child) => node?.children[child], page.documentElement);
  if (["input", "change"].includes(data.type) && target) target.value = data.value;
  const Kind = data.type === "keydown" ? KeyboardEvent : PointerEvent;
  target?.dispatchEvent(new Kind(data.type, data.details));
}
