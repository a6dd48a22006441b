// Follows the table, and hands on each state together with its game's view and board.

import { api, follow } from "../common/api.js";
import { viewOf } from "./games.js";
import * as scoreOnly from "./score-only.js";

const RETRY_MS = 1000;

/** Calls `show(live, { view, board, layout }, news)`, where `news` has not been given before. */
export function followTable(show) {
  let live, game, loading, heard;
  const newest = () => live.news.at(-1)?.serial ?? 0;

  async function load() {
    loading = true;
    const reply = await api("api/board", undefined, { onError: (_text, code) => code === "table_gone" && location.reload() });
    if (reply) {
      const { match, board } = reply;
      // A module that failed to arrive is never fetched again, short of a reload.
      const view = await viewOf(board.game).catch(() => location.reload());
      game = { match, view, board, layout: board[board.game] };
    }
    loading = false;
    if (game?.match === live.match) present();
    else setTimeout(present, RETRY_MS);
  }

  function present() {
    if (game?.match !== live.match) return loading || load();
    const news = live.news.filter((item) => item.serial > heard);
    heard = newest();
    return show(live, live.state.score_only ? { ...game, view: scoreOnly } : game, news);
  }

  follow("api/events", (state, firstSinceConnecting) => {
    live = state;
    if (firstSinceConnecting) heard = newest(); // What happened while the screen was away is no longer news.
    present();
  });
}
