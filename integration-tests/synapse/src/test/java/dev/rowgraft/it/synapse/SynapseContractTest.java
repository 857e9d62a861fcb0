package dev.rowgraft.it.synapse;

import dev.rowgraft.it.synapse.standin.OnStandIn;
import dev.rowgraft.it.synapse.standin.StandIn;
import dev.rowgraft.spi.Warehouse;
import dev.rowgraft.testkit.DialectProfile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/**
 * The contract on the stand-in. If the system property {@code rowgraft.synapse.batches} names a
 * folder, each distinct script and statement is saved there, for review or for another parser.
 */
@OnStandIn
class SynapseContractTest extends SynapseContract {
  private static final String FOLDER = System.getProperty("rowgraft.synapse.batches");

  private final StandIn standIn;

  SynapseContractTest(StandIn standIn) {
    this.standIn = standIn;
  }

  @Override
  protected Warehouse openWarehouse() {
    return dialect()
        .adopt(standIn.dataSource((batch, pool) -> pool.run(saved(batch))))
        .orElseThrow();
  }

  @Override
  protected DialectProfile profile() {
    return super.profile().withSample(0.02).withAtMost(8);
  }

  private static String saved(String batch) {
    if (FOLDER != null) {
      // Batches that differ only in the generated names of their tables share a file.
      String shape = batch.replaceAll("_(?=[a-z]*[0-9])[0-9a-z]{8,}", "_");
      String name =
          (batch.startsWith("--") ? "script-" : "statement-")
              + UUID.nameUUIDFromBytes(shape.getBytes(StandardCharsets.UTF_8));
      try {
        Files.writeString(Files.createDirectories(Path.of(FOLDER)).resolve(name + ".sql"), batch);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return batch;
  }
}
