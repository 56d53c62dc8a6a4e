// Fetching a map of one area from SliceOSM. Only a button that names that service leads here.
import type { Area } from "./generated.js";
import { LARGEST_BYTES, TOO_LARGE } from "./kept/maps.js";

const SERVICE = "https://slice.openstreetmap.us";
const POLL_MS = 2000;
/** A service that makes no progress for this long has hung. */
const PATIENCE_MS = 90_000;

/** The service's account of a task. */
interface Task {
  Complete: boolean;
  SizeBytes: number;
  CellsProg: number;
  NodesProg: number;
  ElemsProg: number;
  ElemsTotal: number;
}

export type Progress = (what: string, share?: number) => void;

class Failure extends Error {}

export async function fetchSlice(area: Area, progress: Progress, cancel: AbortSignal): Promise<Blob> {
  const hung = new AbortController();
  const signal = AbortSignal.any([cancel, hung.signal]);
  let timer = 0;
  const advance: Progress = (what, share) => {
    clearTimeout(timer);
    timer = setTimeout(() => hung.abort(), PATIENCE_MS);
    progress(what, share);
  };
  const request = async (path: string, more: RequestInit = {}): Promise<Response> => {
    const response = await fetch(`${SERVICE}/${path}`, { ...more, signal, credentials: "omit", cache: "no-store" });
    if (response.ok) return response;
    throw new Failure(
      response.status === 400 ? "SliceOSM would not cut this area." : "SliceOSM is busy or out of order.",
    );
  };
  try {
    advance("Asking SliceOSM");
    const body = JSON.stringify({ Name: "", RegionType: "bbox", RegionData: area.edges });
    const id = encodeURIComponent((await (await request("api/", { method: "POST", body })).text()).trim());
    let [task, done]: [Task | undefined, number] = [undefined, -1];
    while (!task?.Complete) {
      if (task) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      task = (await (await request(`api/${id}`)).json()) as Task;
      const sum = task.CellsProg + task.NodesProg + task.ElemsProg;
      if (sum > done)
        advance("SliceOSM is cutting the map", task.ElemsTotal ? task.ElemsProg / task.ElemsTotal : undefined);
      done = sum;
    }
    const size = task.SizeBytes;
    if (size > LARGEST_BYTES) throw new Failure(TOO_LARGE);
    let loaded = 0;
    const counter = new TransformStream({
      transform(chunk, next) {
        loaded += chunk.length;
        advance(`Downloading ${Math.ceil(size / 1e6)} MB`, loaded / size);
        next.enqueue(chunk);
      },
    });
    return await new Response((await request(`files/${id}.osm.pbf`)).body?.pipeThrough(counter)).blob();
  } catch (error) {
    const unreached = hung.signal.aborted
      ? "SliceOSM has stopped answering."
      : "SliceOSM cannot be reached. Are you online?";
    const remedy = "Try again later, or download your region from download.geofabrik.de and open that file here.";
    throw new Error(`${error instanceof Failure ? error.message : unreached} ${remedy}`);
  } finally {
    clearTimeout(timer);
  }
}
