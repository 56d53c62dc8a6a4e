// How the map looks. The kept maps and OpenFreeMap's tiles are drawn alike, in the page's own colours.
import type { FeatureCollection } from "geojson";
import type { ExpressionSpecification, LayerSpecification, StyleSpecification } from "maplibre-gl";

export const NOTHING: FeatureCollection = { type: "FeatureCollection", features: [] };
const TILES = "https://tiles.openfreemap.org/planet";
const CREDIT = '© <a href="https://www.openstreetmap.org/copyright" target="_blank">OpenStreetMap</a> contributors';
const TILES_CREDIT = `<a href="https://openfreemap.org" target="_blank">OpenFreeMap</a> © OpenMapTiles ${CREDIT}`;

/** Each ground in the order of drawing: its colour, its width at zoom 16, and its layer and classes in the tiles. */
const GROUNDS: [ground: string, colour: string, width: number, layer: string, classes: string[]][] = [
  ["green", "green", 0, "landcover", ["grass", "wood"]],
  ["water", "water", 0, "water", ["ocean", "lake", "river", "dock", "pond"]],
  ["square", "street", 0, "", []],
  ["river", "water", 3, "waterway", ["river", "canal"]],
  ["rail", "rail", 1.2, "transportation", ["rail"]],
  ["path", "street", 1.6, "transportation", ["path", "track"]],
  ["street", "street", 7, "transportation", ["minor", "tertiary"]],
  ["road", "road", 10, "transportation", ["motorway", "trunk", "primary", "secondary"]],
];

const colour = (name: string): string => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
const wide = (width: number): ExpressionSpecification => [
  "interpolate",
  ["exponential", 1.6],
  ["zoom"],
  9,
  width / 10,
  16,
  width,
  19,
  width * 4,
];

function ground(source: "kept" | "tiles"): LayerSpecification[] {
  const from = (layer: string): { source: string; "source-layer"?: string } =>
    source === "tiles" ? { source, "source-layer": layer } : { source };
  const shapes = GROUNDS.filter(([, , , layer]) => layer || source === "kept").map(
    ([name, paint, width, layer, classes]): LayerSpecification => {
      const filter: ExpressionSpecification =
        source === "tiles" ? ["in", ["get", "class"], ["literal", classes]] : ["==", ["get", "ground"], name];
      const common = { id: `${source}-${name}`, ...from(layer), filter };
      if (!width) return { ...common, type: "fill", paint: { "fill-color": colour(paint) } };
      const layout = { "line-cap": "round", "line-join": "round" } as const;
      return { ...common, type: "line", layout, paint: { "line-color": colour(paint), "line-width": wide(width) } };
    },
  );
  const names = (layer: string, placement: "line" | "point", size: number): LayerSpecification => ({
    id: `${source}-names-${placement}`,
    ...from(layer),
    type: "symbol",
    filter: placement === "line" ? ["==", ["geometry-type"], "LineString"] : ["!=", ["geometry-type"], "LineString"],
    // With no glyphs in the style, the browser's own fonts are used, and nothing is fetched.
    layout: {
      "symbol-placement": placement,
      "text-field": ["get", "name"],
      "text-size": size,
      "text-font": ["sans-serif"],
    },
    paint: { "text-color": colour("soft"), "text-halo-color": colour("land"), "text-halo-width": 1.2 },
  });
  return [...shapes, names("transportation_name", "line", 11), names("place", "point", 11.5)];
}

export function style(usesTiles: boolean, kept: FeatureCollection, ways: FeatureCollection): StyleSpecification {
  const way = (id: string, isMeasured: boolean, paint: object): LayerSpecification => ({
    id,
    source: "ways",
    type: "line",
    filter: ["==", ["get", "measured"], isMeasured],
    layout: { "line-cap": "round", "line-join": "round" },
    paint: { "line-color": colour("accent"), ...paint },
  });
  return {
    version: 8,
    sources: {
      kept: { type: "geojson", data: kept, attribution: CREDIT },
      ways: { type: "geojson", data: ways },
      ...(usesTiles ? { tiles: { type: "vector", url: TILES, attribution: TILES_CREDIT } } : {}),
    },
    layers: [
      { id: "land", type: "background", paint: { "background-color": colour("land") } },
      ...(usesTiles ? ground("tiles") : []),
      ...ground("kept"),
      way("edges", true, { "line-color": colour("card"), "line-width": 8 }),
      way("measured", true, { "line-width": 4.5 }),
      way("straight", false, { "line-width": 3, "line-dasharray": [0.1, 2] }),
    ],
  };
}
