import static org.junit.jupiter.api.Assertions.*;
import static org.mockito.Mockito.*;

import org.junit.jupiter.api.Test;

class PricesTest {
    @Test
    void runsOnTheVmThatWasAskedFor() {
        assertTrue(System.getProperty("java.vm.name").contains(System.getProperty("expected.vm")));
    }

    @Test
    void mocksAFinalClassThatIsHot() {
        Prices real = new Prices();
        for (int i = 0; i < 10_000; i++) assertEquals(7, real.total(real, "tea", "milk"));
        Prices mocked = mock(Prices.class);
        when(mocked.of("tea")).thenReturn(40);
        assertEquals(40, real.total(mocked, "tea", "milk"));
        verify(mocked).of("milk");
    }
}
