-- An ASOF join takes the nearest row among those that pass its other conditions.
CREATE TABLE o AS SELECT i AS id, i * 3 AS t, i % 3 AS sym, i % 2 AS k FROM range(20) r(i);
CREATE TABLE q AS SELECT i AS t, i % 5 AS sym, i % 2 AS k FROM range(50) r(i);

-- duckdb: SELECT id, (SELECT max(q.t) FROM q WHERE o.t >= q.t AND (o.sym = q.sym OR o.id = 7)) FROM o
SELECT id, q.t FROM o ASOF LEFT JOIN q ON o.t >= q.t AND (o.sym = q.sym OR o.id = 7);

-- duckdb: SELECT id, min(q.t) FROM o JOIN q ON o.k = q.k AND o.t < q.t AND o.sym + q.sym = 4 GROUP BY id
SELECT id, q.t FROM o ASOF JOIN q ON o.k = q.k AND o.t < q.t AND o.sym + q.sym = 4;

-- duckdb: SELECT id, (SELECT max(q.t) FROM q WHERE o.t > q.t AND o.sym = 1 AND q.sym = 2) FROM o
SELECT id, q.t FROM o ASOF LEFT JOIN q ON o.t > q.t AND o.sym = 1 AND q.sym = 2;
