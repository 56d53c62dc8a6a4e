// Showing the library's review of the draft, and its report of the last change.
import type { Finding } from "oitin";
import { button, element, fill, make } from "./dom.js";
import type { Editor } from "./editor.js";
import type { Report, Review } from "./generated.js";
import { preview } from "./preview.js";

export function showVerdict(tone: Review["tone"], headline: string, checked: string = ""): void {
  element("bar").className = tone;
  element("verdict").textContent = headline;
  element("checked").textContent = checked;
}

/** Stands for a review that was refused, so that nothing of an earlier one stays. */
export function notChecked(reason: Error): Review {
  const checked = { stops: 0, hours: 0, positions: 0 };
  const view = { ok: false, findings: [], checked, not_checked: [], days: [], ideas: [], totals: [] };
  const nothing = { checked: null, view, feedback: null, page: null };
  const headline = `Not checked: ${reason.message}`;
  return { tone: "fails", headline, is_bent: false, can_repair: false, can_arrange: false, ...nothing };
}

export function showReview(review: Review, editor: Editor): void {
  const item = (it: Finding): HTMLElement => {
    const place = button(`Line ${it.line}: ${it.severity}`, () => editor.select(it));
    return make("li", `card ${it.severity}`, place, make("p", "", it.message), make("p", "help", it.help ?? ""));
  };
  showVerdict(review.tone, review.headline, review.checked ?? "");
  editor.mark(review.view.findings);
  element("findings").replaceChildren(...review.view.findings.map(item));
  fill("gaps", review.view.not_checked);
  element("not-checked").hidden = review.view.not_checked.length === 0;
  element("arrange").hidden = !review.can_arrange;
  element("choices").hidden = !review.can_arrange;
  element("repair").hidden = !review.can_repair;
  element("accept").hidden = !review.is_bent;
  element("copy-feedback").hidden = !review.feedback;
  element("trip").hidden = !review.page;
  element("no-trip").hidden = !!review.page;
  element("total").textContent = review.view.totals.map((line) => `${line}.`).join(" ");
  if (review.page) preview(review.page);
}

export function showReport(report: Omit<Report, "text"> | undefined): void {
  element("report").hidden = !report;
  element("summary").textContent = report?.summary ?? "";
  fill("changes", report?.lines ?? []);
  fill("notices", report?.notices ?? []);
  element("drop").hidden = !report?.can_drop;
}
