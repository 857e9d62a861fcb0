package dev.rowgraft.it.snowflake;

import dev.rowgraft.it.snowflake.standin.StandIn;
import dev.rowgraft.it.support.Sqlglot;
import dev.rowgraft.spi.Warehouse;
import dev.rowgraft.testkit.DialectProfile;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** The contract through Snowflake's driver, on the stand-in. */
@EnabledIfEnvironmentVariable(
    named = Sqlglot.VARIABLE,
    matches = ".+",
    disabledReason = Sqlglot.MISSING)
class SnowflakeContractTest extends SnowflakeContract {
  private static StandIn standIn;

  @BeforeAll
  static void startStandIn() {
    standIn = StandIn.start();
  }

  @Override
  protected Warehouse openWarehouse() {
    return dialect().connect(standIn.url(), standIn.properties());
  }

  @Override
  protected DialectProfile profile() {
    return super.profile().withSample(0.02).withAtMost(8);
  }

  @AfterAll
  static void stopStandIn() throws SQLException {
    standIn.close();
  }
}
