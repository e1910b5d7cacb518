CREATE TABLE words (date int, time int, timestamp int, range int, partition int, pattern int, stream int, value int, year int, interval int,
  "rows" int, "left" int, "window" int, "limit" int, "cast" int, position int, filter int, "default" int, "user" int, "order" int, "Two Words" int, größe int);
INSERT INTO words VALUES (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22);

SELECT date, time, timestamp, range, partition, pattern, stream, value, year, position, filter, words.order, "two words", größe FROM words;

-- row: 9 | 11 | 12 | 13 | 14 | 15 | 18 | 19 | 22
SELECT interval - 1, rows, left, window, limit, cast, default, user, GRÖßE FROM words;
SELECT sum(value) OVER (PARTITION BY "partition" ORDER BY "range" RANGE 1 PRECEDING) FROM words;

-- row: 8
SELECT sum(value) OVER (PARTITION BY partition ORDER BY range ROWS BETWEEN rows PRECEDING AND CURRENT ROW) FROM words;

-- Any word can follow AS, and most need none.
-- columns: select INTEGER, name INTEGER, value INTEGER, a"b INTEGER, quoted INTEGER, first INTEGER
-- row: 1 | 2 | 3 | 4 | 5 | 6
SELECT 1 AS select, 2 name, 3 value, 4 "a""b", 5 AS 'quoted', first: 6;

-- A column keeps its spelling, and an expression is called by its text.
-- columns: Two Words INTEGER, date+ 1 INTEGER, count(*) BIGINT
SELECT "two words", date+ 1, count(*) FROM words GROUP BY ALL;

-- The exact spelling decides between names that differ only in case.
-- row: 1 | 2
SELECT a, A FROM (SELECT 1 AS a, 2 AS "A");

-- Trailing commas.
SELECT date, time, FROM words, GROUP BY date, time, ORDER BY 1;

-- FROM can come first.
FROM (VALUES (1, 2)) t(a, b);
FROM words SELECT year WHERE date = 1;
SELECT * FROM (FROM words SELECT date) UNION ALL FROM (VALUES (5));
SELECT count(*) FROM (TABLE words);
