import zipfile

import pytest

from rlite import RError, Session

MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
#: The table begins at B2. A tuple is a number shown as a date.
CELLS = {"B2": "name", "C2": "n", "D2": "day", "B3": " Ana ", "C3": 1, "D3": (45365,), "B4": "Ben", "C4": "?"}


def cell_xml(place, value):
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{value}</t></is></c>'
    return (
        f'<c r="{place}" s="1"><v>{value[0]}</v></c>'
        if isinstance(value, tuple)
        else f'<c r="{place}"><v>{value}</v></c>'
    )


@pytest.fixture
def workbook(tmp_path, request):
    rows = "".join(
        f'<row r="{row}">{"".join(cell_xml(*cell) for cell in CELLS.items() if cell[0][1] == row)}</row>'
        for row in "234"
    )
    package = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{}</Relationships>'
    relation = '<Relationship Id="r1" Type="' + RELATIONS + '/{}" Target="{}"/>'
    sheets = getattr(request, "param", "") + '<sheets><sheet name="Trial" sheetId="1" r:id="r1"/></sheets>'
    parts = {
        "_rels/.rels": package.format(relation.format("officeDocument", "xl/workbook.xml")),
        "xl/_rels/workbook.xml.rels": package.format(relation.format("worksheet", "worksheets/sheet1.xml")),
        "xl/workbook.xml": f'<workbook {MAIN} xmlns:r="{RELATIONS}">{sheets}</workbook>',
        "xl/styles.xml": f'<styleSheet {MAIN}><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
        "xl/worksheets/sheet1.xml": f"<worksheet {MAIN}><sheetData>{rows}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(tmp_path / "trial.xlsx", "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return tmp_path / "trial.xlsx"


@pytest.mark.parametrize(
    ("code", "printed"),
    [
        ("excel_sheets(f)", "Trial"),
        ("class(read_excel(f)), names(read_excel(f))", "tbl_df tbl data.frame name n day"),
        ("with(read_excel(f), c(name, n, format(day)))", "Ana Ben 1 ? 2024-03-14 NA"),
        ("deparse(read_excel(f, 'Trial', na = '?')$n)", "c(1, NA)"),
        ("names(read_excel(f, range = 'Trial!A2:C3'))", "...1 name n"),
        ("dim(read_excel(f, range = cell_cols('C:D')))", "2 2"),
        ("read_excel(f, skip = 2, n_max = 1, col_names = c('a', 'b', 'c'))$b", "1"),
        ("names(read_excel(f, col_types = c('text', 'skip', 'date')))", "name day"),
    ],
)
def test_reads_a_sheet(workbook, code, printed):
    assert Session().run(f"library(readxl); f <- '{workbook}'; cat({code})") == printed


@pytest.mark.parametrize("workbook", ['<workbookPr date1904="1"/>'], indirect=True)
def test_numbers_and_dates_convert_in_the_1904_system(workbook):
    read = f"readxl::read_excel('{workbook}', n_max = 1, col_types = c('skip', 'date', 'numeric'))"
    assert Session().run(f"with({read}, cat(format(n), day))") == "1904-01-02 45365"


def test_a_damaged_workbook_says_so(workbook):
    workbook.write_bytes(workbook.read_bytes()[:300])
    with pytest.raises(RError, match="damaged"):
        Session().run(f"readxl::read_excel('{workbook}')")
