-- A struct that has a column's field names in another order is stored by name.
CREATE TABLE t (id INTEGER, place STRUCT(lat DOUBLE, lon DOUBLE), tags STRUCT(n INTEGER, word VARCHAR)[]);
INSERT INTO t VALUES (1, {'lon': 10, 'lat': 59}, [{'word': 'a', 'n': 1}]), (2, (1, 2), NULL);
INSERT INTO t SELECT i, {'LON': i, 'Lat': -i}, [{'word': 'w' || i, 'n': i}, NULL] FROM range(3, 6) r(i);
UPDATE t SET place = {'lon': place.lon + 1, 'lat': place.lat} WHERE id = 4;
FROM t;

SELECT id FROM t WHERE place = {'lon': 10, 'lat': 59};
SELECT place FROM t UNION ALL SELECT {'lon': 7, 'lat': 8};
SELECT [{'a': 1, 'b': DATE '2024-01-01'}, {'b': DATE '2025-01-01', 'a': 2}] AS both_orders;
