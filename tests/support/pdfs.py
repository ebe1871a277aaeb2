"""PDFs made with reportlab."""

import io

from reportlab.pdfgen.canvas import Canvas


def make_pdf(pages, password=None):
    """A page is a list of lines. A line that is (text, title, level) gets a bookmark."""
    stream = io.BytesIO()
    canvas = Canvas(stream, encrypt=password)
    for number, lines in enumerate(pages):
        canvas.rect(20, 20, 40, 40, fill=1)
        for index, line in enumerate(lines):
            top = 750 - 30 * index
            if isinstance(line, tuple):
                line, title, level = line
                canvas.bookmarkHorizontalAbsolute(f"{number}-{index}", top + 15)
                canvas.addOutlineEntry(title, f"{number}-{index}", level)
            canvas.drawString(72, top, line)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


MANUAL = [
    [("1 Planting", "Planting", 0), "Dig a hole.", ("1.1 Depth", "Depth", 1), "Twice the bulb."],
    ["Deeper in sand.", ("Aftercare", "Looking after them", 0), "Water weekly."],
]
