package dev.rowgraft.it.redshift;

import dev.rowgraft.it.redshift.standin.StandIn;
import dev.rowgraft.spi.Warehouse;
import dev.rowgraft.testkit.DialectProfile;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;

/** The contract through Redshift's driver, on the stand-in. */
class RedshiftContractTest extends RedshiftContract {
  private final StandIn standIn = new StandIn();

  @Override
  protected Warehouse openWarehouse() {
    return dialect().connect(standIn.url(), Map.of());
  }

  @Override
  protected DialectProfile profile() {
    return super.profile().withSample(0.02).withAtMost(8);
  }

  @AfterAll
  void stopStandIn() throws IOException {
    standIn.close();
  }
}
