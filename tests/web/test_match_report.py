"""The page that `match --report` writes, which shares only the browser with the other tests."""

from playwright.sync_api import expect


def test_a_report_replays_its_games(bg, visit, tmp_path):
    (tmp_path / "p.toml").write_text('["<b>x"]\nlevel = "random"\n')
    match = ("match", "connect4", "<b>x", "random", "--players", tmp_path / "p.toml", "--games", 2)
    assert bg(*match, "--jobs", 1, "--seed", 1, "--report", tmp_path / "r.html").status == 0
    page = visit((tmp_path / "r.html").as_uri()).page
    expect(page.locator("#outcome")).to_contain_text("<b>x (Red) against random")
    pieces = page.locator("#board > g[transform]")
    page.keyboard.press("Home")
    expect(pieces).to_have_count(0)
    page.locator("#moves button").nth(2).click()
    expect(page.locator("#step")).to_contain_text("Move 3 of")
    expect(pieces).to_have_count(3 + 1)  # with the mark on the last move
