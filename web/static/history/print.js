import { $ } from "../common/dom.js";

$("#print").addEventListener("click", () => window.print());
