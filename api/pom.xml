<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>rapidan</groupId>
  <artifactId>rapidan</artifactId>
  <version>@VERSION@</version>
  <name>rapidan</name>
  <description>Tests for class loader leaks, with a JUnit 5 extension, and the API for stepping rapidan's collector.
    The extension uses the JUnit of the project that it is in.</description>
  <licenses>
    <license>
      <name>MIT</name>
    </license>
  </licenses>
</project>
