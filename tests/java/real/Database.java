// jars: /usr/share/java/h2.jar
import java.sql.*;

/** H2: threads write to a database file, which is then reopened and queried. */
public class Database {
    static Connection connect() throws SQLException { return DriverManager.getConnection("jdbc:h2:./shop"); }

    public static void main(String[] args) throws Exception {
        try (Connection keptOpen = connect()) {
            keptOpen.createStatement().execute("create table sale(id int primary key, item varchar(9), price decimal(8, 2)); create index on sale(item)");
            Threads.together(3, index -> {
                try (Connection connection = connect(); PreparedStatement insert = connection.prepareStatement("insert into sale values(?1, 'item' || mod(cast(?1 as int), 7), cast(?1 as int) / 8.0)")) {
                    for (int id = index; id < 3_000; id += 3) {
                        insert.setInt(1, id);
                        insert.execute();
                    }
                }
            });
        }
        try (Connection connection = connect(); Statement statement = connection.createStatement()) {
            ResultSet rows = statement.executeQuery("select a.item, count(*), sum(b.price) from sale a join sale b on b.id = a.id / 2 group by a.item order by 3");
            while (rows.next()) System.out.println(rows.getString(1) + " " + rows.getInt(2) + " " + rows.getBigDecimal(3));
            Show.kind("duplicate", () -> statement.execute("insert into sale values(1, '', 0)"));
        }
    }
}
