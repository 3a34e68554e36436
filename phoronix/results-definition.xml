<?xml version="1.0"?>
<PhoronixTestSuite>
  <ResultsParser>
    <OutputTemplate>one-thread score #_RESULT_# M solutions/s</OutputTemplate>
    <LineHint>one-thread score</LineHint>
    <ArgumentsDescription>Score: One Thread (scalar v1, vector v1)</ArgumentsDescription>
  </ResultsParser>
  <ResultsParser>
    <OutputTemplate>all-threads score #_RESULT_# M solutions/s</OutputTemplate>
    <LineHint>all-threads score</LineHint>
    <ArgumentsDescription>Score: All Threads (scalar v1, vector v1)</ArgumentsDescription>
  </ResultsParser>
</PhoronixTestSuite>
