"""The page, and the report of a match, in a real Chromium."""

import random
import re
import runpy

import pytest
from playwright.sync_api import expect

from boardgames import load_game
from boardgames.play.session import Session
from boardgames.play.storage.saves import read_record, saved_games
from boardgames.registry.catalog import catalog
from paths import TESTS
from web_pages import analysis_link, game_link
from web_server import line

MARKUP = runpy.run_path(str(TESTS / "web" / "cases" / "troubles.py"))["MARKUP"]

SERVER_HEADERS = {"cache-control": "max-age=3600"}
"""Or each page would ask again for its fifty files. An `own_server` sends the real headers."""

BUNDLED = [
    name for name, entry in catalog().games.items() if catalog().plugins[entry.plugin].bundled
]


def latest_moves():
    return list(read_record(saved_games()[0]).moves)


@pytest.mark.parametrize("game", BUNDLED)
def test_each_bundled_game_is_played_to_its_end_by_pointing(server, visit, game):
    table = visit(game_link(server, server.begin(game)))
    assert table.point_to_the_end(random.Random(358))  # a seed with short games
    session = Session.load(saved_games()[0])
    assert session.game.name == game and session.over and session.ending is None
    table.expect_moves(ply.name for ply in session.plies)
    ending = "draw" if session.winner is None else session.game.player_names[session.winner]
    expect(table.headline).to_contain_text(ending)


@pytest.mark.parametrize("game, options", [("hex", {"size": 4}), ("einstein", {"size": 4})])
def test_other_boards_are_played_to_their_end_by_touch(server, visit, game, options):
    table = visit(game_link(server, server.begin(game, options=options)), "phone")
    assert table.point_to_the_end(random.Random(1), tap=True)
    assert table.page.evaluate("document.documentElement.scrollWidth") == 390
    table.expect_moves(move for move in latest_moves() if not move.isdigit())


def test_a_promotion_on_an_inferred_board_asks_which_piece(server, visit):
    moves = ["a2a4", "b7b5", "a4b5", "a7a6", "b5a6", "c8b7", "a6b7", "h7h6"]
    table = visit(game_link(server, server.begin("chess", moves=moves)))
    for square in ("1,1", "0,0"):
        table.page.mouse.click(*table.middle_of(f".surface [data-square='{square}'] >> nth=0"))
    expect(table.page.locator(".choices")).to_contain_text("Which move?")
    table.press("b7a8n")
    table.expect_moves([*moves, "b7a8n"])


def test_morris_is_played_to_its_end_by_sliding_flying_and_taking(server, visit):
    opening = "e3 g4 e4 d7 e5xg4 b6 d3 c5 c3xd7 g1 d1 d2 f4 g4 f6 d6 f2xd2 c4 f2-d2xc4"
    moves = f"{opening} c5-d5 d2-f2xg4 d5-c5".split()
    table = visit(game_link(server, server.begin("morris", moves=moves)))
    for move in ("f2-d2xg1", "d6-g1", "d2-f2xc5"):
        for file, rank in re.findall(r"(\w)(\d)", move):
            square = f"{7 - int(rank)},{'abcdefg'.index(file)}"
            table.page.mouse.click(*table.middle_of(f".surface [data-square='{square}'] >> nth=0"))
        moves.append(move)
        table.expect_moves(moves)
    expect(table.headline).to_contain_text("wins")
    expect(table.page.locator(".piece")).to_have_count(11)
    assert latest_moves() == moves


def test_the_rolls_fit_their_buttons_on_a_phone(server, visit):
    page = visit(analysis_link(server, line("einstein")), "phone").page
    page.get_by_role("switch").uncheck()  # spares a compile
    rolls = page.locator(".choices button")
    expect(rolls).to_have_count(6)
    outer, inner = rolls.first.bounding_box(), rolls.first.locator("small").bounding_box()
    assert outer["x"] + outer["width"] - inner["x"] - inner["width"] > 4


def test_a_game_against_the_ai_with_hint_undo_resignation_and_rematch(server, visit):
    table = visit(server.link, motion=True)
    table.choose("connect4")
    table.choose("Easy")
    table.choose("10+5")
    table.press("Start the game")
    expect(table.page.get_by_role("timer")).to_have_text(["10:00", "10:00"])
    assert server.token not in table.page.url
    table.press("Hint")
    expect(table.status).to_contain_text("Hint: 4, which wins in 41")
    expect(table.page.locator(".pointer.hint")).to_have_count(1)
    table.type_move("4")
    expect(table.page.locator(".piece")).to_have_count(2)
    expect(table.page.locator(".near .clock.running")).to_be_visible()
    table.page.reload()
    table.press("Previous move")
    expect(table.page.locator(".piece")).to_have_count(1)
    table.press("Undo")
    table.expect_moves([])
    table.press("Resign")
    table.press("Yes, resign")
    expect(table.headline).to_have_text("You lose.")
    table.press("Swap sides")
    expect(table.page.locator(".piece")).to_have_count(1)
    expect(table.page.locator(".player.near")).to_contain_text("Yellow")
    expect(table.headline).to_have_text("Your move")


def test_men_move_by_dragging_and_by_keys_and_captures_slide(server, visit):
    table = visit(game_link(server, server.begin("checkers")), motion=True)
    page = table.page
    page.mouse.move(*table.middle_of(".piece[data-square='5,2']"))
    page.mouse.down()
    page.mouse.move(*table.middle_of(".mark-target[data-square='4,3']"), steps=2)
    page.mouse.up()
    table.expect_moves(["c3-d4"])
    expect(page.locator(".mark-last")).to_have_count(2)
    page.get_by_role("application").focus()
    expect(page.locator("#speech")).to_have_text("f6, White, playable")
    for key in ("Enter", "ArrowDown", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    table.expect_moves(["c3-d4", "f6-e5"])
    page.evaluate(
        """() => {
          const animate = Element.prototype.animate;
          window.slides = [];
          Element.prototype.animate = function (frames, timing) {
            if (frames[0].transform?.startsWith("translate(")) slides.push(frames[0].transform);
            return animate.call(this, frames, timing);
          };
        }"""
    )
    table.type_move("d4xf6")
    expect(page.locator(".piece")).to_have_count(23)
    assert page.evaluate("slides") == ["translate(-200px, 200px)"]


def test_two_browsers_play_across_a_kill_of_the_server(own_server, visit):
    server = own_server()
    host = visit(server.link)
    host.choose("checkers")
    host.choose("A friend")
    host.choose("10+5")
    host.page.get_by_label("Your name").fill("Ada")
    host.press("Create the invitation")
    expect(host.page.locator(".invitation")).to_contain_text("--host 0.0.0.0")
    invitation = host.page.get_by_label("Invitation", exact=True).input_value()
    assert server.token not in invitation
    guest = visit(invitation, "phone")
    expect(guest.headline).to_have_text("Ada invites you")
    guest.page.get_by_label("Your name").fill(MARKUP)
    guest.press("Join the game")
    expect(host.page.locator(".player.far")).to_contain_text(MARKUP)

    def white_is_below(table):
        white, black = (
            table.middle_of(f".piece[data-square='{square}']") for square in ("0,1", "7,0")
        )
        return white[1] > black[1]

    assert white_is_below(guest) and not white_is_below(host)
    host.press("Flip the board")
    assert white_is_below(host)
    host.type_move("c3-d4")
    guest.type_move("b6-a5")
    host.expect_moves(["c3-d4", "b6-a5"])

    server.stop()
    expect(host.page.locator("#offline")).to_be_visible()
    host.type_move("b2-c3")
    server.start()
    guest.type_move("f6-g5")
    for table in (host, guest):
        table.expect_moves(["c3-d4", "b6-a5", "b2-c3", "f6-g5"])
        expect(table.page.locator("#offline")).to_be_hidden()
        table.excuse_attempts_to_reconnect()

    guest.page.reload()
    guest.press("Offer draw")
    host.press("Accept")
    expect(guest.status).to_contain_text("The game is a draw by agreement.")
    host.press("Rematch")
    guest.press("Accept")
    expect(guest.headline).to_have_text("Your move")
    expect(host.headline).to_have_text("Black to move")


def test_analysis_shows_exact_values_and_keeps_variations(server, visit):
    table = visit(analysis_link(server, line("connect4")))
    page = table.page
    # Connect Four is solved: the middle wins with the last disc, and its neighbours draw.
    known = ["loses in 40", "loses in 42", "draws", "wins in 41"]
    expect(page.locator(".engine")).to_contain_text("For Red · exact")
    for column, words in enumerate([*known, *known[2::-1]], 1):
        expect(page.get_by_role("button", name=f"{column}: {words}")).to_be_visible()
    expect(page.locator(".badge")).to_have_count(7)
    expect(page.locator(".badge.top")).to_have_text("wins in41")
    assert table.middle_of(".badge.top rect")[0] == pytest.approx(table.middle_of(".surface")[0])
    table.press("4: wins in 41")
    table.expect_moves("4")
    expect(page.locator(".badge.loss")).to_have_count(7)
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".piece")).to_have_count(0)
    table.type_move("1")
    expect(page.locator(".branch b")).to_have_text(["1"])
    expect(page).to_have_url(re.compile("%22at%22%3A%5B%221"))
    page.reload()
    expect(page.locator(".piece[data-square='5,0']")).to_be_visible()
    table.expect_moves("4")

    table.choose("Set up")
    page.get_by_label("Paste moves").fill("4 4 9")
    table.press("Load")
    expect(page.locator(".problem")).to_contain_text("move 3: there is no column 9")
    position = load_game("connect4").format_position(load_game("connect4").after("4 4 3 3"))
    page.get_by_label("Paste moves").fill(position)
    table.press("Load")
    expect(page.locator(".badge.top")).to_have_text(["wins in3"] * 2)
    table.press("Play from here")
    table.choose("Two here")
    table.press("Start the game")
    expect(page.locator(".playing .piece")).to_have_count(4)


def test_the_search_tree_is_that_of_the_command_line(server, visit, bg):
    flags = ["--algorithm", "alphabeta", "--depth", 3, "--no-compile"]
    analysis = bg("analyze", "connect4", *flags, "--json").json
    table = visit(analysis_link(server, line("connect4")))
    table.press("Search tree")
    tree = table.page.get_by_role("dialog")
    expect(tree).to_contain_text(f"Nodes visited: {analysis['nodes']}.")
    expect(tree.locator("[aria-pressed=true] b")).to_have_text(
        ["Root", *(f"{move} ★" for move in analysis["pv"])]
    )
    cut = tree.locator(".level").nth(1).locator(".node:has(.cuts)").first
    count = int(cut.locator(".cuts").inner_text().split()[0])
    cut.click()
    expect(tree.locator(".node.pruned")).to_have_count(count)
    expect(tree).to_contain_text(re.compile(r"Cutoff: -?[\d.]+ ≤ α="))
    expect(tree.locator(".piece")).to_have_count(1)
    table.press("Put it on the board")
    expect(table.page.locator(".board .piece")).to_have_count(1)


def test_a_game_from_the_terminal_is_reviewed_and_its_mistake_retried(server, visit, bg):
    bg("play", "connect4", "--opponent", "human", stdin="\n".join("44141474") + "\n")
    table = visit(server.link)
    page = table.page
    page.get_by_role("link", name="Review").first.click()
    expect(page.locator(".verdict")).to_contain_text("The result turned at move 3: Red played 1")
    expect(page.locator(".graph .slip.blunder")).to_have_count(1)
    expect(page.locator(".move.blunder")).to_have_accessible_name("Move 3: 1, blunder")
    table.press("Retry move 3")
    expect(page.locator(".retry")).to_contain_text("Find a better move")
    expect(page.locator(".badge")).to_have_count(0)
    table.type_move("7")
    expect(page.locator(".retry")).to_contain_text("Blunder: 7, which loses")
    table.press("Try again")
    expect(page.locator(".piece")).to_have_count(2)
    table.type_move("4")
    expect(page.locator(".retry")).to_contain_text("Good move: 4, which wins in 39")


def test_a_plugins_text_stays_text(server, visit):
    table = visit(server.link)
    page = table.page
    table.choose("markup")
    expect(page.get_by_label("Motto")).to_have_value(MARKUP)
    table.choose("Two here")
    table.press("Start the game")
    table.press(MARKUP)
    expect(table.headline).to_have_text(f"{MARKUP} wins!")
    expect(page.locator(".surface text")).to_have_text([MARKUP] * 3)
    expect(page.locator(".caption")).to_have_text(MARKUP)
    table.expect_moves([MARKUP])
    assert page.locator("main img").count() == 0


def test_a_page_without_the_token_says_which_link_to_use(server, visit):
    table = visit(f"{server.origin}/game/{server.begin()}")
    expect(table.page.locator(".refusal")).to_contain_text("ask the host for an invitation")
    expect(table.page.locator(".board")).to_have_count(0)


def test_a_matchs_report_replays_its_games(bg, visit, tmp_path):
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
