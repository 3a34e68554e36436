<?xml version="1.0"?>
<PhoronixTestSuite>
  <TestInformation>
    <Title>queens</Title>
    <AppVersion>set by scripts/release.sh</AppVersion>
    <Description>queens counts the solutions of the n-queens problem. This test reports its scores on one thread and on all threads. Each is the geometric mean of two fixed backtracking searches, one on the scalar integer units and one on the widest vector units that the CPU has (AVX-512, AVX2 or NEON). Every count is checked against the published figure, and a wrong one fails the test.</Description>
    <ResultScale>Million Solutions Per Second</ResultScale>
    <Proportion>HIB</Proportion>
    <Executable>queens-bench</Executable>
    <TimesToRun>3</TimesToRun>
  </TestInformation>
  <TestProfile>
    <Version>1.0.0</Version>
    <SupportedPlatforms>Linux</SupportedPlatforms>
    <SoftwareType>Benchmark</SoftwareType>
    <TestType>Processor</TestType>
    <License>Free</License>
    <Status>Unverified</Status>
    <SupportedArchitectures>x86_64, aarch64</SupportedArchitectures>
    <EnvironmentSize>20</EnvironmentSize>
    <InternalTags>SMP</InternalTags>
  </TestProfile>
  <TestSettings>
    <Default>
      <Arguments>--workload scalar,vector</Arguments>
    </Default>
  </TestSettings>
</PhoronixTestSuite>
