package dev.rowgraft.it.duckdb;

import dev.rowgraft.spi.Capability;
import dev.rowgraft.spi.Dialect;
import dev.rowgraft.spi.Session;
import dev.rowgraft.spi.Warehouse;
import dev.rowgraft.testkit.DialectContract;
import dev.rowgraft.testkit.DialectProfile;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * The marks that stand in for a shared commit. Spark is too slow to run many nights, or to fail at
 * each call, so here DuckDB plays a warehouse that has an atomic overwrite and no transactions.
 */
class NoTransactionsTest {
  private static final Pattern OVERWRITE =
      Pattern.compile("(?s)INSERT OVERWRITE INTO (\\S+)\\s*(\\([^)]*\\))(.*?)(;\\n|;?$)");
  private static final String AS_MERGE =
      "MERGE INTO $1 USING ($3) AS given $2 ON FALSE WHEN NOT MATCHED BY SOURCE THEN DELETE"
          + " WHEN NOT MATCHED THEN INSERT BY NAME$4";

  private static DialectContract contract(double sample) {
    return new DialectContract() {
      @Override
      protected Dialect dialect() {
        return InMemoryDuckDb.claiming(
            real -> {
              real.removeAll(Set.of(Capability.TRANSACTIONS, Capability.TRANSACTIONAL_DDL));
              real.add(Capability.OVERWRITE);
            });
      }

      @Override
      protected Warehouse openWarehouse() {
        return overwriting(Warehouse.class, InMemoryDuckDb.open());
      }

      @Override
      protected DialectProfile profile() {
        return DialectProfile.complete().withSample(sample).withEveryCase();
      }
    };
  }

  /** A warehouse, or one of its sessions, that runs an overwrite as one MERGE. */
  private static <T> T overwriting(Class<T> type, T real) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              if (method.getName().matches("execute|fetch")) {
                arguments[0] = OVERWRITE.matcher((String) arguments[0]).replaceAll(AS_MERGE);
              }
              try {
                Object result = method.invoke(real, arguments);
                return result instanceof Session session
                    ? overwriting(Session.class, session)
                    : result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }

  @TestFactory
  Stream<DynamicTest> rowsAreTakenOnce() {
    return named(0.04, DialectContract::cases, "(?i).*(that adds?|once|batch|slice).*");
  }

  @TestFactory
  Stream<DynamicTest> timelines() {
    return named(0.04, DialectContract::timelines, ".*");
  }

  @TestFactory
  Stream<DynamicTest> filesAreLoadedOnce() {
    return named(1, DialectContract::files, "Only new.*(hit|new file).*");
  }

  @TestFactory
  Stream<DynamicTest> aRerunCompletesTheState() {
    return named(1, DialectContract::state, ".*(rerun|backfill|shown).*");
  }

  private static Stream<DynamicTest> named(
      double sample, Function<DialectContract, Stream<DynamicTest>> suite, String name) {
    DialectContract contract = contract(sample);
    return suite
        .apply(contract)
        .filter(test -> test.getDisplayName().matches(name))
        .onClose(contract::closeWarehouse);
  }
}
