import io

import matplotlib
import pytest
from matplotlib import font_manager
from matplotlib.figure import Figure
from pypdf import PdfReader

from eigensweep.plots.style import figure_files
from eigensweep.report.document import report_pdf
from eigensweep.studies.sources import reading_line


@pytest.mark.filterwarnings("error:Glyph")  # matplotlib warns of each glyph that it lacks
def test_a_figure_takes_a_further_font_for_text_that_its_own_lack(tmp_path):
    def draw(text):
        (figure := Figure((1, 1))).suptitle(text)
        return figure

    (style := tmp_path / "matplotlibrc").write_text("font.family: STIXGeneral")
    assert len(dict(figure_files({"name": draw}, "שלום", [style]))) == 2


def test_the_report_has_a_font_for_another_script(tmp_path):
    page = PdfReader(io.BytesIO(report_pdf([], ["Երևան.csv: 3 nodes"], tmp_path))).pages[0]
    fonts = [font.get_object()["/BaseFont"] for font in page["/Resources"]["/Font"].values()]
    assert "Երևան" in page.extract_text() and len(fonts) > 2


def test_the_run_says_when_no_font_has_a_character(monkeypatch):
    own = [f for f in font_manager.fontManager.ttflist if matplotlib.get_data_path() in f.fname]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", own)
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    assert reading_line("a.csv", "2 nodes", ["Москва", "שלום"]) == "a.csv: 2 nodes"
    assert "no font on this machine has 2 of its" in reading_line("a.csv", "2 nodes", ["東京"])
