// Lists what on the page is hard to read, name or tap.
() => {
  const faults = [];
  const channels = (color) => color.match(/[\d.]+/g).map(Number);
  const luminance = (color) => {
    const [red, green, blue] = channels(color)
      .map((value) => value / 255)
      .map((value) => (value <= 0.03928 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const background = (element) => {
    const color = getComputedStyle(element).backgroundColor;
    return channels(color)[3] === 0 ? background(element.parentElement) : color;
  };

  for (const element of document.body.querySelectorAll("*")) {
    if (!element.checkVisibility() || element.closest("svg, .spoken, .skip")) continue;
    const name = `${element.tagName} ${element.textContent.trim().slice(0, 30)}`;
    if ([...element.childNodes].some((node) => node.nodeValue?.trim())) {
      const pair = [getComputedStyle(element).color, background(element)].map(luminance);
      const contrast = (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
      if (contrast < 4.5) faults.push(`contrast ${contrast.toFixed(1)}: ${name}`);
    }
    if (element.matches("a, button, summary, input, select, textarea")) {
      const words = element.matches("a, button, summary") && element.textContent.trim();
      if (!words && !element.labels?.length && !element.ariaLabel) faults.push(`no label: ${name}`);
      // A link in a sentence is exempt, and a card's address is stretched over the card.
      const box = (element.labels?.[0] ?? element).getBoundingClientRect();
      const isSmall = Math.min(box.width, box.height) < 43.5;
      if (isSmall && !element.matches("p a, .address a")) faults.push(`small: ${name}`);
    }
    if (element.tabIndex > 0) faults.push(`out of order: ${name}`);
  }
  const ids = [...document.querySelectorAll("[id]")].map((element) => element.id);
  if (new Set(ids).size < ids.length) faults.push("an id is used twice");
  if (document.querySelectorAll("h1").length !== 1) faults.push("not one h1");
  if (document.documentElement.scrollWidth > innerWidth) faults.push("scrolls sideways");
  return faults;
}
