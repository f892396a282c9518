import type { KeyFamily } from '../redis/families.ts';
import { jsonResponse, type Response } from '../traffic/http.ts';

/** What serving one request takes. */
export interface Route {
  cpuMs: number;
  /** A `lookup` falls back on the database when the cache cannot answer; a `store` cannot. */
  cache?: 'lookup' | 'store';
  database?: { table: string; writes: boolean };
  /** It is refused if it cannot be written to the log. */
  audited?: true;
  response: Response;
}

export const CACHED_KEYS: Readonly<Record<'lookup' | 'store', KeyFamily>> = {
  lookup: { prefix: 'product:', population: 1500, valueBytes: 4200, ttlSeconds: 1800 },
  store: { prefix: 'cart:', population: 24_000, valueBytes: 1300, ttlSeconds: 86_400 },
};

const done = (response: Response): Response => ({ ...response, fulfilled: true });

const HOME_PAGE =
  '<!doctype html>\n<html><head><title>Shop</title></head>\n<body><h1>Shop</h1><div id="app"></div></body></html>\n';

const PRODUCTS = [
  { id: 1041, name: 'Enamel mug', price_cents: 1400 },
  { id: 1187, name: 'Canvas tote', price_cents: 2200 },
];

export const ROUTES: ReadonlyMap<string, Route> = new Map<string, Route>([
  [
    'GET /',
    {
      cpuMs: 8,
      response: done({ status: 200, headers: [['Content-Type', 'text/html; charset=utf-8']], body: HOME_PAGE }),
    },
  ],
  [
    'GET /api/products',
    {
      cpuMs: 14,
      cache: 'lookup',
      database: { table: 'products', writes: false },
      response: done(jsonResponse(200, { products: PRODUCTS })),
    },
  ],
  [
    'GET /api/orders',
    {
      cpuMs: 18,
      database: { table: 'orders', writes: false },
      audited: true,
      response: done(jsonResponse(200, { orders: [] })),
    },
  ],
  ['POST /api/cart', { cpuMs: 11, cache: 'store', audited: true, response: done(jsonResponse(200, { items: 1 })) }],
  [
    'POST /api/checkout',
    {
      cpuMs: 42,
      database: { table: 'orders', writes: true },
      audited: true,
      response: done(jsonResponse(201, { status: 'paid' })),
    },
  ],
]);
