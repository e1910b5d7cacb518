package com.example;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Prints the first rows of each Parquet file, Iceberg table or Delta table that is named. */
public final class Quickstart {
  public static void main(String[] locations) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:tarn:?memory_limit=512MB")) {
      for (String location : locations) {
        String sql = "SELECT * FROM '" + location.replace("'", "''") + "' ORDER BY 1 LIMIT ?";
        try (PreparedStatement query = connection.prepareStatement(sql)) {
          query.setInt(1, 3);
          print(query.executeQuery());
        }
      }
    }
  }

  private static void print(ResultSet rows) throws SQLException {
    int columns = rows.getMetaData().getColumnCount();
    while (rows.next()) {
      for (int column = 1; column <= columns; column++) {
        System.out.print(rows.getString(column) + (column < columns ? "\t" : "\n"));
      }
    }
  }
}
