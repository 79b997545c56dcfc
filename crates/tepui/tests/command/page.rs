//! `tepui report --html`.

use std::process::Command;

use crate::{Folder, assert_has, assert_lacks};

const BEFORE: &str = "shader,stage,instructions,<i>temps\n\
    <b>x</b>.frag,frag,900,4\na.vert,vert,80,4\nc.vert,vert,0,4\ngone.comp,comp,1,1\n";
const AFTER: &str = "shader,stage,instructions,<i>temps\n\
    <b>x</b>.frag,frag,450,4\na.vert,vert,100,4\nc.vert,vert,7,4\nnew.comp,comp,1,1\n";

/// Uses the page as a reader would, and leaves what it saw in the title.
const READER: &str = r##"<script>
const seen = [];
const look = () => seen.push([...document.querySelectorAll("#shaders tbody tr")]
  .filter((row) => row.checkVisibility()).map((row) => row.cells[0].innerText[0]).join(""));
const type = (id, value) => {
  Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event("input"));
  look();
};
for (const column of [2, 2, 3, 0]) {
  document.querySelectorAll("#shaders button")[column].click();
  look();
}
type("name", "VERT");
type("name", "<b>");
type("name", "");
type("show", "hurt");
type("show", "lost");
const count = (selector) => document.querySelectorAll(selector).length;
seen.push(count("b, i"), count("svg circle"), performance.getEntriesByType("resource").length);
document.title = seen.join(" ").replaceAll("<", "x");
</script>"##;

fn folder() -> Folder {
    Folder::with(&[("before.csv", BEFORE), ("after.csv", AFTER)])
}

#[test]
fn the_page_has_the_totals_and_names_stay_text() {
    let folder = folder();
    let summary = folder.printed("report --html page.html before.csv after.csv");
    assert_has(&summary, "980 -> 557");
    let page = folder.text("page.html");
    assert_has(&page, "<td>980<td>557<td class=\"helped\">-43.16%");
    assert_has(&page, "&lt;b&gt;x&lt;/b&gt;.frag");
    assert_lacks(&page, "<b>");
    assert_lacks(&page, "<i>");
    assert_eq!(page.matches("<svg").count(), 2);
    assert_eq!(folder.printed("report before.csv after.csv --html -"), page);
}

#[test]
fn the_page_never_replaces_an_input() {
    let folder = folder();
    folder.fails(
        "report --html before.csv ./before.csv after.csv",
        2,
        "of its own",
    );
    assert_eq!(folder.text("before.csv"), BEFORE);
}

#[test]
fn extreme_counts_can_be_plotted() {
    let folder = folder();
    folder.write(
        "after.csv",
        "shader,stage,instructions\na.vert,vert,18446744073709551615\n",
    );
    assert_has(
        &folder.printed("report --html - before.csv after.csv"),
        "<circle",
    );
}

#[test]
#[ignore = "needs Chromium"]
fn the_table_sorts_and_filters_in_a_browser() {
    let folder = folder();
    let page = folder.printed("report --html - before.csv after.csv");
    folder.write("page.html", page + READER);
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-background-networking",
    ]);
    chromium.args([
        "--no-first-run",
        "--disable-component-update",
        "--user-data-dir=profile",
    ]);
    if Command::new("id").arg("-u").output().unwrap().stdout == b"0\n" {
        chromium.arg("--no-sandbox");
    }
    chromium.arg("--dump-dom").arg(folder.0.join("page.html"));
    let dom = chromium.current_dir(&folder.0).output().unwrap().stdout;
    let title = "<title>caxgn xacgn xacgn xacgn ac x xacgn ac g 0 3 0</title>";
    assert_has(&String::from_utf8(dom).unwrap(), title);
}
