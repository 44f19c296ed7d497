"""What a reader sees of the page, and does to it."""

DESKTOP, PHONE_WIDTH = 1280, 390


def text(page, selector="main"):
    return " ".join(" ".join(page.locator(selector).all_inner_texts()).split())


def texts(page, selector):
    return [" ".join(each.split()) for each in page.locator(selector).all_inner_texts()]


def rows(page, table):
    """The visible rows of the table with this id."""
    return texts(page, f"[data-id='{table}'] tbody tr:visible")


def chosen(page):
    return texts(page, "#controls option:checked")


def downloaded(page, table):
    with page.expect_download() as download:
        page.locator(f"[data-id='{table}']").get_by_text("CSV").click()
    return download.value.path().read_bytes().decode("utf-8-sig")


def choose(page, **menus):
    for name, label in menus.items():
        page.locator("#controls").get_by_label(name.capitalize()).select_option(label=label)


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true; })")


def tab_to(page, selector):
    """Presses Tab until the first match has the focus."""
    for _ in range(80):
        if page.locator(selector).first.evaluate("(each) => each === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {selector}")


def layout_faults(page):
    """Text that is too small to read, and whatever makes the page or a table scroll sideways."""
    return page.evaluate(
        """async () => {
        await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
        const all = [...document.querySelectorAll("html, body *")];
        const small = (each) => parseFloat(getComputedStyle(each).fontSize) < 12;
        const wide = (each) =>
            each.matches("html, section, dialog, .scroller, .chart, .callout, .card, .list")
            && each.scrollWidth > each.clientWidth + 1;
        return all
            .filter((each) => each.checkVisibility() && (small(each) || wide(each)))
            .map((each) => each.outerHTML.slice(0, 80));
    }"""
    )


def pixels(page, selector, colour):
    """How many pixels of a chart have this red, green, blue and alpha, give or take rounding."""
    return page.locator(f"{selector} canvas").evaluate(
        """async (canvas, colour) => {
        await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        copy.drawImage(canvas, 0, 0);
        const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
        let found = 0;
        for (let at = 0; at < data.length; at += 4) {
            found += colour.every((value, n) => Math.abs(data[at + n] - value) <= (n < 3 ? 8 : 1));
        }
        return found;
    }""",
        colour,
    )
