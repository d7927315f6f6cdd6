package io.brine.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses BRINE =
      new ClassFileImporter()
          .importPackages(
              "io.brine.schemas",
              "io.brine.sls",
              "io.brine.modules",
              "io.brine.bus",
              "io.brine.reactor",
              "io.brine.worker",
              "io.brine.minion",
              "io.brine.master",
              "io.brine.cli");

  @Test
  void modulesDependDownwards() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("schemas")
        .definedBy("io.brine.schemas..")
        .layer("sls")
        .definedBy("io.brine.sls..")
        .layer("modules")
        .definedBy("io.brine.modules..")
        .layer("bus")
        .definedBy("io.brine.bus..")
        .layer("reactor")
        .definedBy("io.brine.reactor..")
        .layer("worker")
        .definedBy("io.brine.worker..")
        .layer("minion")
        .definedBy("io.brine.minion..")
        .layer("master")
        .definedBy("io.brine.master..")
        .layer("cli")
        .definedBy("io.brine.cli..")
        .whereLayer("schemas")
        .mayNotAccessAnyLayer()
        .whereLayer("sls")
        .mayNotAccessAnyLayer()
        .whereLayer("modules")
        .mayOnlyAccessLayers("sls")
        .whereLayer("bus")
        .mayOnlyAccessLayers("schemas")
        .whereLayer("reactor")
        .mayOnlyAccessLayers("bus", "schemas", "sls")
        .whereLayer("worker")
        .mayOnlyAccessLayers("bus", "schemas", "sls")
        .whereLayer("minion")
        .mayOnlyAccessLayers("bus", "schemas", "modules", "sls")
        .whereLayer("master")
        .mayOnlyAccessLayers("bus", "schemas", "modules", "sls", "reactor", "worker")
        .check(BRINE);
  }

  @Test
  void theLanguageTheModulesAndTheEngineKnowNoKafka() {
    noClasses()
        .that()
        .resideInAnyPackage("io.brine.sls..", "io.brine.modules..", "io.brine.worker.engine..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.kafka..")
        .check(BRINE);
  }

  @Test
  void theEngineReadsNoClock() {
    noClasses()
        .that()
        .resideInAPackage("io.brine.worker.engine..")
        .should()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(BRINE);
  }
}
