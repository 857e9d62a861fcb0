package dev.rowgraft.it.bigquery;

import dev.rowgraft.it.bigquery.standin.StandIn;
import dev.rowgraft.spi.Warehouse;
import dev.rowgraft.testkit.DialectProfile;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The contract through Google's client, on the stand-in. */
@Execution(ExecutionMode.CONCURRENT)
class BigQueryContractTest extends BigQueryContract {
  private final StandIn standIn = StandIn.start();

  @Override
  protected Warehouse openWarehouse() {
    return dialect().connect(standIn.url(), Map.of());
  }

  @Override
  protected DialectProfile profile() {
    return super.profile().withSample(0.03).withAtMost(8);
  }

  @AfterAll
  void stopStandIn() {
    standIn.close();
  }
}
