-- only: tarn
SET memory_limit = '1.5GiB';
-- row: 1536MiB
SHOW memory_limit;
-- only: tarn
RESET memory_limit;
-- row: 1GB
SHOW memory_limit;

SET TimeZone = 'asia/kolkata';
SELECT ('2024-01-01 00:00:00+00'::TIMESTAMPTZ)::VARCHAR;
-- row: Asia/Kolkata
SHOW TIME ZONE;
-- only: tarn
RESET ALL;
-- row: UTC
SHOW timezone;

-- contains: batch_size | 4096
SHOW ALL;
-- error: 42704 The settings are threads, memory_limit
SET thread = 1;
-- error: 22023 from 1 to 1024
SET threads = 0;
-- error: 22023 from 1 to 4096
SET batch_size = 4097;
-- error: 22023 such as '512MB'
SET memory_limit = 512;
-- error: 22023 Europe/Oslo
SET timezone = 'Mars/Olympus';
-- error: 22023 on or off
SET optimizer = 'maybe';
-- error: 22023 some of
SET disabled_passes = 'no_such_pass';
